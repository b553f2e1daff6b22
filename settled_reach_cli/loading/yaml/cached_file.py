"""A source file, decoded by its byte-order mark or else as UTF-8, that keeps what is worked out from its text."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

import webencodings

from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import DAMAGE, SourceFile, Span

Settings = TypeVar("Settings")
Result = TypeVar("Result")


class CachedFile(SourceFile):
    """A loader keeps an unchanged file from one load to the next, so its results outlive each project."""

    @cached_property
    def results(self) -> dict[object, tuple[Any, Any]]:
        """Return, for each function that has been run, the settings that it was given and its result."""
        return {}


def cached(file: SourceFile, build: Callable[[SourceFile, Settings], Result], settings: Settings) -> Result:
    """Return `build(file, settings)`, computed once if the file is one that keeps results."""
    if not isinstance(file, CachedFile):
        return build(file, settings)
    if build not in file.results or file.results[build][0] != settings:
        file.results[build] = settings, build(file, settings)
    return cast(Result, file.results[build][1])


def forget(file: SourceFile, build: object) -> None:
    """Free the result of `build`, if the file holds one."""
    if isinstance(file, CachedFile):
        file.results.pop(build, None)


def with_results(copy: SourceFile, file: SourceFile) -> SourceFile:
    """Return a copy of the file that has the same text, having given it the file's results."""
    if isinstance(file, CachedFile) and isinstance(copy, CachedFile):
        copy.results.update(file.results)
    return copy


def decode(path: str, data: bytes, told: webencodings.Encoding = webencodings.UTF8) -> tuple[SourceFile, list[Problem]]:
    """Return the file as text, and any fault in its encoding. `told` is for a file with no byte-order mark."""
    try:
        text, encoding = webencodings.decode(data, told, "strict")
    except UnicodeDecodeError as error:
        text, encoding = webencodings.decode(data, told, "replace")
        read = encoding.codec_info.decode(error.object[: error.start], "replace")[0]
        file, problems = CachedFile(path, text, None), [_unreadable(path, len(read), encoding.name)]
    else:
        name = encoding.codec_info.name
        mark = "\ufeff".encode(name, "ignore")
        file, problems = CachedFile(path, text, name, mark if data.startswith(mark) else b""), []
    return (SourceFile(path, "", None), [_not_text(path)]) if "\x00" in text[:16] else (file, problems)


def _not_text(path: str) -> Problem:
    message = "This file is not text, or is UTF-32, or UTF-16 with no byte-order mark."
    cure = "Save it as UTF-8. If it is not text, restore it from an earlier version, or add it to `exclude` in sr.yaml."
    return Problem("yaml-syntax", Span(path, 0, 0), message, cure)


def _unreadable(path: str, at: int, encoding: str) -> Problem:
    cure = (
        "Open the file in the encoding that it was written in, and save it as UTF-8. "
        f"Retype any character that your editor still shows as {DAMAGE}."
    )
    return Problem("yaml-syntax", Span(path, at, at + 1), f"This character is not {encoding.upper()}.", cure)
