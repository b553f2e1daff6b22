"""Writing data as YAML: on one row, or with a row for each key."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.nodes import Node
from settled_reach_cli.loading.yaml.scalars import Verbatim, write_scalar

# Whatever some reader may take for a number, a date, a boolean or null. It stays unquoted, so it means what it did.
_BARE_WORD = re.compile(r"(?!-\Z)[\w.+~-]+(?::[\w.+-]+)*")

Write = Callable[[str, bool], str]  # takes a string, and whether it stands in brackets


def quoted(text: str) -> Verbatim:
    return Verbatim(write_scalar(text, '"'))


def _for_sr(text: str, in_brackets: bool) -> str:
    """Return the text unquoted if it looks like a name to sr. Other readers are stricter."""
    is_name = patterns.PLAIN_NAME.fullmatch(text) and text.lower() not in ("null", "true", "false")
    return str(text) if is_name else quoted(text)


def inline_yaml(value: Any, write: Write = _for_sr, in_brackets: bool = False) -> str:
    """Return a value on one row, quoted only where it has to be."""
    if isinstance(value, str):
        return value if isinstance(value, Verbatim) else write(value, in_brackets)
    if isinstance(value, list | tuple):
        return f"[{', '.join([inline_yaml(each, write, True) for each in value])}]"
    if isinstance(value, Mapping):
        pairs = (f"{inline_yaml(key, write, True)}: {inline_yaml(each, write, True)}" for key, each in value.items())
        return f"{{{', '.join(pairs)}}}"
    return json.dumps(value)


def block_yaml(block: Any, write: Write = _for_sr) -> str:
    """Return a mapping, or a list of them, with a row for each key. A tuple or a list of scalars takes one row."""
    return "".join(_rows(block, write, "")) or "[]\n"


def _rows(block: Any, write: Write, margin: str) -> Iterator[str]:
    is_list = isinstance(block, list)
    for mapping in block if is_list else [block]:
        lead, indent = (f"{margin}- ", f"{margin}  ") if is_list else (margin, margin)
        for key, value in mapping.items():
            if value and isinstance(value[0] if isinstance(value, list) else value, dict):
                yield f"{lead}{write(key, False)}:\n"
                yield from _rows(value, write, f"{indent}  ")
            else:
                yield f"{lead}{write(key, False)}: {inline_yaml(value, write)}\n"
            lead = indent


def on_one_row(node: Node, in_brackets: bool = False) -> Verbatim:
    """Return the node as every reader takes it, with its aliases and merges written out."""
    text = node.text or ""
    if node.pairs is not None:
        text = inline_yaml({on_one_row(key, True): on_one_row(value, True) for key, value in node.pairs.values()})
    elif node.items is not None:
        text = inline_yaml([on_one_row(each, True) for each in node.items])
    elif not (text or node.style or node.tag):
        text = "null"
    elif node.style or not _BARE_WORD.fullmatch(text) or (in_brackets and ":" in text):
        text = quoted(text)
    if node.tag and node.tag != "!":
        tag = node.tag.replace("tag:yaml.org,2002:", "!!")
        text = f"{tag if tag.startswith('!') else f'!<{tag}>'} {text}"
    return Verbatim(text)
