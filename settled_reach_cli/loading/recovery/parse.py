"""Parsing a file that may be broken, too large, too deep or too full of aliases."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from settled_reach_cli.loading.recovery.invisible_characters import Mended, mend_characters
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.cached_file import cached, forget
from settled_reach_cli.loading.yaml.nodes import OverLimit, Tree, compose, empty_tree
from settled_reach_cli.loading.yaml.parser import YamlFault
from settled_reach_cli.model.config import Limits
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import SourceFile, Span

LARGE = 400_000  # characters: below this, parsing the whole file meets a limit soon enough
_WINDOW = 40_000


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


def over_limit(path: str, limit: str, limits: Limits, offset: int | None = None) -> Problem:
    what = {
        "file_bytes": f"This file is larger than {limits.file_bytes:,} bytes",
        "depth": f"This file nests more than {limits.depth} levels deep",
        "alias_expansion": f"Aliases expand this file more than {limits.alias_expansion} times",
    }[limit]
    cure = "Split it" if limit == "file_bytes" else "Simplify it"
    return Problem(
        "over-limit",
        Span(path, 0, 0) if offset is None else Span(path, offset, offset + 1),
        f"{what}, so it is not read.",
        f"{cure}, or raise the limit in sr.yaml: `limits: {{{limit}: {2 * getattr(limits, limit)}}}`.",
    )


def limit_passed(file: SourceFile, limits: Limits) -> Problem | None:
    """Return the problem if a large file is over a limit. Only the likeliest places are tried, to refuse it quickly."""
    for start in _suspects(file.text):
        try:
            compose(file.text[start : start + _WINDOW].replace("\r", " "), limits, len(file.text))
        except OverLimit as over:
            return over_limit(file.path, over.limit, limits, start + over.offset)
        except YamlFault:
            continue  # the window ends anywhere
    return None


def _suspects(text: str) -> Iterator[int]:
    """Yield the starts of a few items that look deeply nested, or that hold a list for an alias to repeat."""
    starts = set()
    for sign in patterns.SIGNS_OF_EXCESS:
        for match in islice(sign.finditer(text), 2):
            above = patterns.ITEM_OR_TOP_KEY.finditer(text, max(0, match.start() - _WINDOW // 2), match.start() + 1)
            starts.add(max((each.start() for each in above), default=0))
    yield from sorted(starts)
