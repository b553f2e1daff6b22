"""Scenarios as YAML that a writer would have typed."""

import json
from collections.abc import Mapping
from typing import Any

from settled_reach_cli.loading.yaml.scalars import write_name


def inline_yaml(value: Any) -> str:
    """Return a value on one row, quoted only where it has to be."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{inline_yaml(key)}: {inline_yaml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline_yaml, value)) + "]"
    return write_name(value) if isinstance(value, str) else json.dumps(value)


def step_yaml(step: Mapping[str, Any]) -> str:
    """Return one step on one row, for showing."""
    return inline_yaml(step)[1:-1]


def scenario_yaml(data: Mapping[str, Any]) -> str:
    rows = [f"{key}: {inline_yaml(value)}" for key, value in data.items() if key != "steps"]
    rows.append("steps:")
    for step in data["steps"]:
        rows += [
            f"  {' ' if index else '-'} {key}: {inline_yaml(value)}" for index, (key, value) in enumerate(step.items())
        ]
    return "\n".join(rows) + "\n"
