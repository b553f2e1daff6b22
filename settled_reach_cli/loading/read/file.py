"""One file's bytes to checked data: the fast path if it is well formed, the careful one if not."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

import yaml_rs

from settled_reach_cli.loading.mentions import names_in
from settled_reach_cli.loading.read.parse import (
    LARGE,
    forget_parse,
    has_odd_characters,
    limit_passed,
    mend_characters,
    over_limit,
)
from settled_reach_cli.loading.read.parts import Parts, keep_parts
from settled_reach_cli.loading.read.placeholders import unopened
from settled_reach_cli.loading.read.prose import may_misread_quotes
from settled_reach_cli.loading.schema import (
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
from settled_reach_cli.loading.yaml.scalars import ends_in_row_of_spaces
from settled_reach_cli.model.config import CONFIG_FILE, Config, Limits
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.problems import Problem, Unread
from settled_reach_cli.model.source import Pointer, SourceFile, Span, indent_of, row_start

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


def validator_for(path: str, config: Config) -> Validator:
    return config_validator() if path == CONFIG_FILE else content_validator(config)


def read_file(path: str, data: bytes | Unreadable, config: Config, careful: bool = False) -> ReadFile:
    nothing = SourceFile(path, "", None)
    if isinstance(data, Unreadable):
        return _refused(nothing, Problem(data.rule, Span(path, 0, 0), data.message, data.help))
    if len(data) > config.limits.file_bytes:
        return _refused(nothing, over_limit(path, "file_bytes", config.limits))
    file, problems = decode(path, data)
    if problems and not file.text:
        return _refused(nothing, problems[0])
    if len(data) > LARGE and (problem := limit_passed(file, config.limits)):
        # Only as much as the finding shows, so that placing it costs little.
        return _refused(SourceFile(path, file.text[: span_in(problem).end + 200], None), problem)
    reading = read_text(file, config, careful)
    if not reading.is_foreign:
        reading.problems[:0] = problems
    names = names_in(reading.documents, validator_for(path, config).root)
    if not reading.problems:
        forget_parse(file)  # a tree is large, and a sound file is the less likely to be asked for positions
    return reading._replace(file=with_results(replace(file, names=names), file))


def _refused(file: SourceFile, problem: Problem) -> ReadFile:
    return ReadFile(file, [], [problem], [] if problem.rule == "unrecognised-file" else [unopened(file.path)], set())


def read_text(file: SourceFile, config: Config, careful: bool = False) -> ReadFile:
    validator = validator_for(file.path, config)
    documents = None if careful or not file.encoding else quick_read(file, config.limits, bool(config.extra_keys))
    if documents is not None and all(_well_formed(each, validator, file.path) for each in documents):
        keep_parts(file, Parts(file.text, documents[0]))
        return ReadFile(file, documents, [], [], set())
    from settled_reach_cli.loading.read.slow_path import CarefulReader, read_by_item

    may_split = not careful and file.encoding and file.path != CONFIG_FILE
    if may_split and (by_item := read_by_item(file, documents, config, validator)):
        reader, documents = by_item
    else:
        reader = CarefulReader(file, config, validator)
        documents = reader.read()
    profiles = tuple(reader.profiles)
    return ReadFile(file, documents, reader.problems, reader.unread, reader.broken, reader.is_foreign, profiles)


def _well_formed(document: Any, validator: Validator, path: str) -> bool:
    if isinstance(document, dict) and path != CONFIG_FILE:
        keys = document.keys()
        if not keys <= validator.root.properties.keys() or keys.isdisjoint(SECTIONS):
            return False
        if shared := keys & SIGNS_NEEDED.keys():
            return validator.fits(document) and all(
                any(each.keys() & SIGNS_NEEDED[name] for each in document[name] or ()) for name in shared
            )
    return document is not None and validator.fits(document)


def quick_read(file: SourceFile, limits: Limits, has_extra_keys: bool) -> list[Any] | None:
    """Return the file's documents, not yet checked against the schema, or None if it needs the careful path."""
    if _needs_care(file):
        return None
    try:
        data = yaml_rs.loads(file.text, parse_datetime=False, alias_limits=_NO_ALIASES)
    except (TypeError, ValueError):
        return None
    may_be_deep = has_extra_keys or limits.depth < _SCHEMA_DEPTH or _has_nested_block(file.text)
    if may_be_deep and _deeper_than(data, limits.depth):
        return None
    return [data]


def _has_nested_block(text: str) -> bool:
    return ("unless" in text or "any_of" in text) and bool(_NESTED_BLOCK.search(text))


def _needs_care(file: SourceFile) -> bool:
    text = file.text
    if has_odd_characters(text) and ("\t" in text or "\ufeff" in text or mend_characters(file.path, text).problems):
        return True
    if "\r" in text and text.count("\r") != text.count("\r\n"):
        return True
    if may_misread_quotes(text) or ends_in_row_of_spaces(text):
        return True
    last_start = text.rfind("\n---")
    if patterns.DIRECTIVE_OR_DEEP_START.match(text) or (
        last_start >= 0 and not patterns.BEFORE_DOCUMENT.fullmatch(text, 0, last_start)
    ):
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
