"""Bytes to text: by the byte-order mark, and otherwise as UTF-8. Nothing is guessed."""

import webencodings

from settled_reach_cli.loading.yaml.cached_file import CachedFile
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import SourceFile, Span
from settled_reach_cli.model.text import DAMAGE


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
