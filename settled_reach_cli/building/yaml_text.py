"""Values to YAML that serde_yaml, and any other reader of YAML 1.1 or 1.2, takes in one way only."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from settled_reach_cli.loading.yaml.scalars import write_scalar

HEADER = "# Written by `sr build`. Edit the source, not this file.\n"
# Rust reads the three excepted words as numbers.
_NAME = re.compile(r"(?!(?i:nan|inf|infinity)\Z)[A-Za-z][A-Za-z0-9_.:-]*")


class Verbatim(str):
    """A value that is YAML already, on one row."""

    __slots__ = ()


def quoted(text: str) -> Verbatim:
    return Verbatim(write_scalar(text, '"'))


@lru_cache(maxsize=8192)
def _string(text: str, in_brackets: bool = False) -> str:
    is_name = _NAME.fullmatch(text) and not (in_brackets and ":" in text)
    return write_scalar(text) if is_name else quoted(text)


def yaml_file(document: Mapping[str, Any] | list[Any]) -> bytes:
    """Return the file. A list of mappings takes a row for each key. A tuple or a list of scalars takes one row."""
    rows: list[str] = []
    if not document:
        rows.append("[]\n")
    elif isinstance(document, list):
        for item in document:
            _add_mapping(rows, item, "- ", "  ")
    else:
        _add_mapping(rows, document, "", "")
    return (HEADER + "".join(rows)).encode()


def _add_mapping(rows: list[str], mapping: Mapping[str, Any], lead: str, indent: str) -> None:
    for key, value in mapping.items():
        start = f"{lead}{_string(key)}:"
        lead = indent
        if isinstance(value, Verbatim):
            rows.append(f"{start} {value}\n")
        elif isinstance(value, str):
            rows.append(f"{start} {_string(value)}\n")
        elif isinstance(value, tuple) or (isinstance(value, list) and value and isinstance(value[0], str | int)):
            items = [_string(each, True) if isinstance(each, str) else str(each) for each in value]
            rows.append(f"{start} [{', '.join(items)}]\n")
        elif isinstance(value, int):
            rows.append(f"{start} {str(value).lower()}\n")
        elif not value:
            rows.append(f"{start} {'[]' if isinstance(value, list) else '{}'}\n")
        elif isinstance(value, list):
            rows.append(f"{start}\n")
            for item in value:
                _add_mapping(rows, item, f"{indent}  - ", f"{indent}    ")
        else:
            rows.append(f"{start}\n")
            _add_mapping(rows, value, f"{indent}  ", f"{indent}  ")
