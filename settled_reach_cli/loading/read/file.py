"""One file's bytes to checked data: the fast path if it is well formed, the careful one if not."""

from dataclasses import replace
from typing import Any, NamedTuple

from settled_reach_cli.loading.read.fast_path import quick_read
from settled_reach_cli.loading.read.parts import Parts, keep_parts
from settled_reach_cli.loading.recovery.parse import LARGE, forget_parse, limit_passed, over_limit
from settled_reach_cli.loading.recovery.placeholders import unopened
from settled_reach_cli.loading.schema.keys import SECTIONS, SIGNS_NEEDED
from settled_reach_cli.loading.schema.mentions import names_in
from settled_reach_cli.loading.schema.validator import Validator, config_validator, content_validator
from settled_reach_cli.loading.yaml.cached_file import decode, with_results
from settled_reach_cli.loading.yaml.nodes import span_in
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.problems import Problem, Unread
from settled_reach_cli.model.source import Pointer, SourceFile, Span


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
    from settled_reach_cli.loading.read.by_item import read_by_item
    from settled_reach_cli.loading.read.slow_path import CarefulReader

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
