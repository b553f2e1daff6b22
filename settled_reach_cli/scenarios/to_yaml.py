"""Scenarios as YAML that a writer would have typed."""

import json
import re
from collections.abc import Mapping
from typing import Any

_PLAIN = re.compile(r"[^\W\d](?:[\w.:-]|(?<!:) (?=\w))*(?<!:)")
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ufdd0-\ufdef\ufeff\ufffe\uffff]")


def inline_yaml(value: Any) -> str:
    """A value on one row, quoted only where it has to be."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{inline_yaml(key)}: {inline_yaml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline_yaml, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and value.lower() not in ("null", "true", "false"):
        return str(value)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match.group()):04x}", json.dumps(value, ensure_ascii=False))


def step_yaml(step: Mapping[str, Any]) -> str:
    """One step on one row, for showing."""
    return inline_yaml(step)[1:-1]


def scenario_yaml(data: Mapping[str, Any]) -> str:
    rows = [f"{key}: {inline_yaml(value)}" for key, value in data.items() if key != "steps"]
    rows.append("steps:")
    for step in data["steps"]:
        rows += [
            f"  {' ' if index else '-'} {key}: {inline_yaml(value)}" for index, (key, value) in enumerate(step.items())
        ]
    return "\n".join(rows) + "\n"
