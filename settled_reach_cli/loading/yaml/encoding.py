"""Bytes to text."""

import codecs
import re

from settled_reach_cli.loading.yaml.cached_file import CachedFile
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import SourceFile, Span
from settled_reach_cli.model.text import DAMAGE

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_BAD_BYTES = re.compile("[\udc80-\udcff]+")
_AS_DAMAGE = dict.fromkeys(range(0xDC80, 0xDD00), DAMAGE)


def decode(path: str, data: bytes) -> tuple[SourceFile, list[Problem]]:
    """Return the file as text, and any fault in its encoding."""
    bom, encoding = next(((bom, name) for bom, name in _BOMS if data.startswith(bom)), (b"", _unmarked(data)))
    body = data[len(bom) :]
    if encoding == "utf-8" and b"\x00" in body[:16]:
        return _refused(path, "not text", "Restore it from an earlier version, or add it to `exclude` in sr.yaml.")
    try:
        return CachedFile(path, body.decode(encoding), encoding, bom), []
    except UnicodeDecodeError:
        if encoding != "utf-8":
            return _refused(path, f"damaged {encoding.upper()}", "Open it in your editor, and save it as UTF-8.")
    text = body.decode("utf-8", "surrogateescape")
    return CachedFile(path, text.translate(_AS_DAMAGE), None), [_not_utf8(path, text)]


def _unmarked(data: bytes) -> str:
    """Return the encoding of a file with no byte-order mark. UTF-16 shows by the zeros among its first bytes."""
    zeros = [byte == 0 for byte in data[:4]]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    return "utf-16-be" if zeros == [True, False, True, False] else "utf-8"


def _not_utf8(path: str, text: str) -> Problem:
    run = next(_BAD_BYTES.finditer(text))
    guess = run.group()[:8].encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    if re.search("[\x80-\udc7f\udd00-\U0010ffff]", text):
        # Reopening it would garble the rest.
        message = f"This part is not UTF-8, as the rest of the file is. In Windows-1252 it would be `{guess}`."
        cure = f"Retype each character that your editor shows as {DAMAGE}, and save the file as UTF-8."
    else:
        message = f"This file is not UTF-8. It looks like Windows-1252, in which this would be `{guess}`."
        cure = "Reopen it as Windows-1252 in your editor, and save it as UTF-8."
    return Problem("yaml-syntax", Span(path, *run.span()), message, cure)


def _refused(path: str, what: str, cure: str) -> tuple[SourceFile, list[Problem]]:
    return SourceFile(path, "", None), [Problem("yaml-syntax", Span(path, 0, 0), f"This file is {what}.", cure)]
