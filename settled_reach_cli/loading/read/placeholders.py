"""Placeholders for what could not be read, holding the names that later checks must give the benefit of the doubt."""

import re
from collections.abc import Iterator
from typing import Any

from settled_reach_cli.loading.mentions import keys_and_values
from settled_reach_cli.loading.read.parse import LARGE
from settled_reach_cli.loading.schema import DEFAULT_KEYS, PROMISES, SECTIONS
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.problems import Unread
from settled_reach_cli.model.source import Origin, SourceFile, Span

_WORD = re.compile(r"\w(?:[\w.:-]*\w)?")
_HEADING = re.compile(rf"(?:^|(?<=\r))({'|'.join(SECTIONS)}):", re.M)
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u2060-\u2069\ufeff]")
_NOTHING: frozenset[str] = frozenset()


def words_in(raw: str) -> frozenset[str]:
    words = set(_WORD.findall(_UNSEEN.sub("", raw)))
    # `id:ada` holds `ada`, once the space is added.
    return frozenset(words.union([word.partition(":")[2] for word in words if ":" in word]))


def unopened(path: str) -> Unread:
    """Return the placeholder for a file that was not read at all. It has no words, so it may hold anything."""
    return Unread(Span(path, 0, 0), "", None, _NOTHING, _NOTHING)


def unread_text(file: SourceFile, span: Span, key: str) -> Iterator[Unread]:
    """Yield placeholders for a run of raw text, which is or stands under `key` if that is known."""
    raw = file.text[span.start : span.end]
    if file.path == CONFIG_FILE:
        words = words_in(raw) | {key}
        yield Unread(span, CONFIG_FILE, None, words, words)
    elif len(raw) > 10 * LARGE:
        yield unopened(file.path)
    else:
        starts = {0: key} | {match.start(): match[1] for match in _HEADING.finditer(raw)}
        for (start, section), end in zip(starts.items(), [*list(starts)[1:], len(raw)], strict=True):
            yield from _section(Span(file.path, span.start + start, span.start + end), raw[start:end], section)


def _section(span: Span, raw: str, section: str) -> Iterator[Unread]:
    words = words_in(raw)
    if not words and not section:
        return
    if section not in (*SECTIONS, *DEFAULT_KEYS):
        section = _likely_key(raw, words)
    names = (
        patterns.ID_AND_VALUE.findall(raw)
        if section == "lines" or (section not in SECTIONS and "text" in words)
        else []
    )
    if section != "lines" or not names:
        yield Unread(span, section, None, words, _NOTHING if section == PROMISES else words)
    for name in dict.fromkeys(names):
        yield Unread(span, "lines", name, words, words)
        words = frozenset([name])


def _likely_key(raw: str, words: frozenset[str]) -> str:
    """Return `lines` for a bare list of lines, a default's key for a short row that names one, or else nothing."""
    if raw.lstrip().startswith("-") and "text" in words:
        return "lines"
    return next((key for key in DEFAULT_KEYS if key in words), "") if len(words) < 4 else ""


def unread_item(origin: Origin, section: str, data: Any, raw: str, has_repeats: bool) -> Iterator[Unread]:
    """Yield placeholders for a broken item that parsed. It is not taken to grant the facts that it only needs."""
    mapping = data if isinstance(data, dict) else {}
    words = words_in(raw).union(_words_of(data))
    needs = () if has_repeats else _words_of(mapping.get("prerequisites"))
    gives = _NOTHING if section == PROMISES else words.difference(needs).union(_words_of(mapping.get("grants")))
    names = [mapping["id"]] if isinstance(mapping.get("id"), str) else []
    for name in dict.fromkeys([*names, *(patterns.ID_AND_VALUE.findall(raw) if has_repeats else ())]) or [None]:
        yield Unread(origin, section, name, words, gives)


def _words_of(value: Any) -> list[str]:
    return [word for each in keys_and_values(value) if isinstance(each, str) for word in _WORD.findall(each)]
