"""One file's bytes to checked data.

The fast path is yaml-rs, for well-formed files. Anything that it might read differently takes the slow path.
"""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import yaml_rs

from settled_reach_cli.loading.mentions import names_in
from settled_reach_cli.loading.read.parse import (
    LARGE,
    Mended,
    forget_parse,
    has_odd_characters,
    limit_passed,
)
from settled_reach_cli.loading.read.parts import Layout, Parts, Sound, items_at, keep_parts, layout_of, section_at
from settled_reach_cli.loading.read.placeholders import unopened
from settled_reach_cli.loading.schema import (
    PROMISES,
    PROSE_KEYS,
    SECTIONS,
    SIGNS_NEEDED,
    Validator,
    config_validator,
    content_validator,
)
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.cached_file import decode, with_results
from settled_reach_cli.loading.yaml.nodes import span_in
from settled_reach_cli.loading.yaml.scalars import may_misread_quotes
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.problems import Problem, Unread
from settled_reach_cli.model.source import Pointer, SourceFile, Span, indent_of, row_start

Limit = Literal["file_bytes", "data_bytes"]
_MANY_OBJECTS = 200_000

_UNQUOTED = [re.compile(rf"""{key}["']?[ \t]*:(?! +["'])""") for key in PROSE_KEYS]
_OTHER_KEY = re.compile(rf" *(?:- +)*(?!{'|'.join(PROSE_KEYS)})\w+:[^{{]*$")
_NO_ALIASES = yaml_rs.AliasLimits(max_total_replayed_events=0)
_SCHEMA_DEPTH = 8  # nothing that fits the schema nests deeper, but for blocks and the game's own keys
_NESTED_BLOCK = re.compile(r"""(?:unless|any_of)["']?\s*:""")


class Unreadable(NamedTuple):
    """Stands for the bytes of a file that could not be fetched."""

    rule: str
    message: str
    help: str


class ReadFile(NamedTuple):
    file: SourceFile
    documents: list[Any]
    problems: list[Problem]
    unread: list[Unread]
    broken: set[Pointer]  # the items and top-level keys in `documents` that do not fit the format
    is_foreign: bool = False  # the whole file is someone else's
    profiles: tuple[Npc, ...] = ()  # the NPCs whom other people's documents describe


@contextmanager
def gc_paused() -> Iterator[None]:
    """Loading makes millions of objects and no cycles, so collecting meanwhile only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
            # This files them all as old, unscanned. Otherwise the next collection would go through every one.
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()


def too_large(size: int, config: Config, limit: Limit = "file_bytes") -> Unreadable | None:
    most = getattr(config.limits, limit)
    if size <= most:
        return None
    first = "Split it" if limit == "file_bytes" else "Restore it if it is damaged"
    return Unreadable(
        "over-limit",
        f"This file is larger than {most:,} bytes, so it is not read.",
        f"{first}, or raise the limit in sr.yaml: `limits: {{{limit}: {max(2 * most, size)}}}`.",
    )


def validator_for(path: str, config: Config) -> Validator:
    return config_validator() if path == CONFIG_FILE else content_validator(config)


def read_file(path: str, data: bytes | Unreadable, config: Config, only_slow: bool = False) -> ReadFile:
    nothing = SourceFile(path, "", None)
    if isinstance(data, bytes):
        data = too_large(len(data), config) or data
    if isinstance(data, Unreadable):
        return _refused(nothing, Problem(data.rule, Span(path, 0, 0), data.message, data.help))
    file, problems = decode(path, data)
    if problems and not file.text:
        return _refused(nothing, problems[0])
    if len(data) > LARGE and (problem := limit_passed(file, config.limits)):
        # Only as much as the finding shows, so that placing it costs little.
        return _refused(SourceFile(path, file.text[: span_in(problem).end + 200], None), problem)
    reading = read_text(file, config, only_slow)
    if not reading.is_foreign:
        reading.problems[:0] = problems
    names = names_in(reading.documents, validator_for(path, config).root)
    if not reading.problems:
        forget_parse(file)  # a tree is large, and a sound file is the less likely to be asked for positions
    return reading._replace(file=with_results(replace(file, names=names), file))


def _refused(file: SourceFile, problem: Problem) -> ReadFile:
    return ReadFile(file, [], [problem], [] if problem.rule == "unrecognised-file" else [unopened(file.path)], set())


def read_text(file: SourceFile, config: Config, only_slow: bool = False) -> ReadFile:
    """Return the file as read. `only_slow` takes all of it down the slow path."""
    validator = validator_for(file.path, config)
    may_be_fast = not only_slow and file.encoding
    documents = quick_read(file.text, config) if may_be_fast else None
    if documents and _is_well_formed(documents[0], validator, file.path):
        keep_parts(file, Parts(file.text, documents[0]))
        return ReadFile(file, documents, [], [], set())
    from settled_reach_cli.loading.read.slow_path import Reader, read_by_item  # here, as sound files do not need it

    reader = None
    if may_be_fast and file.path != CONFIG_FILE and (layout := layout_of(file.text)):
        sound = _sound_items(file.text, layout, documents, config)
        reader = read_by_item(file, layout, sound, config, validator) if sound else None
    read = reader or Reader(file, config, validator).read()
    return ReadFile(file, read.documents, read.problems, read.unread, read.broken, read.is_foreign, read.profiles)


def _sound_items(text: str, layout: Layout, documents: list[Any] | None, config: Config) -> Sound:
    """Return the items that can stay on the fast path. `documents` is what that made of the whole file, if anything."""
    if documents and not layout.describes(documents[0]):
        return {}
    validator, sound = content_validator(config), {}
    for holder in layout.lists:
        items = items_at(documents[0], holder) if documents else _each_alone(text, layout, holder, config)
        section = section_at(holder)
        # Any one promise may be what shows that they are ours, so each is parsed.
        sound[holder] = [each if section != PROMISES and validator.fits({section: [each]}) else None for each in items]
    return sound


def _each_alone(text: str, layout: Layout, holder: Pointer, config: Config) -> Iterator[Any]:
    """Yield each item as the fast path reads it by itself, or None where it will not."""
    heading = f"{holder[1]}:\n" if holder[1:] else ""
    for start, end in pairwise(layout.lists[holder]):
        documents = quick_read(heading + text[start:end], config)
        items = items_at(documents[0], holder) if documents else None
        yield items[0] if isinstance(items, list) and len(items) == 1 else None


def _is_well_formed(document: Any, validator: Validator, path: str) -> bool:
    """Return whether it fits the schema, and is plainly ours."""
    if document is None or not validator.fits(document):
        return False
    if not isinstance(document, dict) or path == CONFIG_FILE:
        return True
    keys = document.keys()
    if not keys <= validator.root.properties.keys() or keys.isdisjoint(SECTIONS):
        return False
    shared = keys & SIGNS_NEEDED.keys()
    return all(any(each.keys() & SIGNS_NEEDED[name] for each in document[name] or ()) for name in shared)


def quick_read(text: str, config: Config) -> list[Any] | None:
    """Return a list of the one document, not yet checked against the schema, or None if it needs the slow path."""
    if _needs_slow_path(text):
        return None
    try:
        data = yaml_rs.loads(text, parse_datetime=False, alias_limits=_NO_ALIASES)
    except (TypeError, ValueError):
        return None
    has_nested_block = ("unless" in text or "any_of" in text) and _NESTED_BLOCK.search(text)
    may_be_deep = config.extra_keys or config.limits.depth < _SCHEMA_DEPTH or has_nested_block
    return None if may_be_deep and _deeper_than(data, config.limits.depth) else [data]


def _needs_slow_path(text: str) -> bool:
    if has_odd_characters(text) and ("\t" in text or "\ufeff" in text or Mended("", text).problems):
        return True
    if "\r" in text and text.count("\r") != text.count("\r\n"):
        return True
    if text.endswith(" ") and text.rstrip(" ").endswith("\n"):
        return True  # after a block of text, parsers differ over a last row of spaces
    if may_misread_quotes(text) or patterns.DIRECTIVE_OR_DEEP_START.match(text) or patterns.has_later_document(text):
        return True
    # *sighs* and "you & me" are common inside quotes, where they mean nothing.
    return (_has_signs(text) and _has_signs(patterns.DOUBLE_QUOTED_VALUE.sub('""', text))) or _may_be_cut(text)


def _has_signs(text: str) -> bool:
    return any(sign in text and pattern.search(text) for sign, pattern in patterns.UNSAFE_FOR_FAST_PATH.items())


def _may_be_cut(text: str) -> bool:
    """Return whether a `#` stands where it could end unquoted prose. Errs towards yes."""
    keys = [match.start() for pattern in _UNQUOTED for match in pattern.finditer(text)] if "#" in text else []
    if not keys:
        return False
    column = min(key - 1 - max(text.rfind("\n", max(0, key - 200), key), key - 200, -1) for key in keys)
    for comment in patterns.COMMENT.finditer(text, min(keys)):
        before = text[row_start(text, comment.start()) : comment.start()]
        is_shallow = indent_of(before) <= column
        if not is_shallow or (before.strip(" ") and not _OTHER_KEY.match(before)):
            return True
    return False


def _deeper_than(data: Any, depth: int) -> bool:
    level = [data]
    for _ in range(depth + 1):
        level = [each for each in level if isinstance(each, dict | list)]
        if not level:
            return False
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]
    return True
