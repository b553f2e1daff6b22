"""Parsing a file that may be broken."""

from typing import NamedTuple

from settled_reach_cli.loading.recovery.invisible_characters import Mended, mend_characters
from settled_reach_cli.loading.recovery.limits import over_limit
from settled_reach_cli.loading.yaml.cached_file import cached, forget
from settled_reach_cli.loading.yaml.nodes import OverLimit, Tree, compose, empty_tree
from settled_reach_cli.loading.yaml.parser import YamlFault
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import SourceFile, Span


class Parsed(NamedTuple):
    tree: Tree
    text: str  # what was parsed: the file, with stand-ins of the same length for what could not be
    problems: list[Problem]
    skipped: dict[Span, str]  # each with the top-level key that it is or stands under, if that is known


def parse(file: SourceFile, limits: Limits) -> Parsed:
    """Return as much of the file's tree as can be read. The file keeps it until `forget_parse`."""
    return cached(file, _parse, limits)


def forget_parse(file: SourceFile) -> None:
    forget(file, _parse)


def _parse(file: SourceFile, limits: Limits) -> Parsed:
    path, source = file.path, file.text
    mended = mend_characters(path, source)
    everything = {Span(path, 0, len(source)): ""}
    try:
        tree = _first_try(mended, limits)
        if tree and not (tree.faults or tree.repeating or tree.wrapped_quotes):
            return Parsed(tree, mended.text, mended.problems, {})
        # Imported late, since most runs only want positions in sound files.
        from settled_reach_cli.loading.recovery.skip_broken import Recovery

        recovery = Recovery(path, mended, limits)
        tree = recovery.tree(tree)
    except OverLimit as over:
        return Parsed(empty_tree(), mended.text, [over_limit(path, over.limit, limits, over.offset)], everything)
    return Parsed(tree or empty_tree(), recovery.text, recovery.problems, recovery.skipped if tree else everything)


def _first_try(mended: Mended, limits: Limits) -> Tree | None:
    try:
        return None if mended.doubtful else compose(mended.text, limits)
    except YamlFault:
        return None
