"""Building and running the Rust program in examples/, in pytest's cache."""

import dataclasses
import json
import os
import re
import shutil
import subprocess
from functools import cached_property
from pathlib import Path

import pytest
from filelock import FileLock
from helpers.project import REPOSITORY

from settled_reach_cli.model.features import role_of
from settled_reach_cli.model.gates import AttributeGate, FactGate, RelationshipGate

DEBIANS_CRATES = Path("/usr/share/cargo/registry")
ENDING = ".exe" if os.name == "nt" else ""

# Slips that an engine might make: an expression of examples/rust/src/engine.rs, and what takes its place.
SLIPS = {
    "mood": ("MOOD_WEIGHT * moods", "4 * moods"),
    "topic": ("TOPIC_WEIGHT * topics", "topics"),
    "tier_opened": ("&[Public, Peer]", "&[Public, Peer, Insider]"),
    "tier_closed": ("&[Public, Peer, Authority]", "&[Public, Peer]"),
    "replies": ("talk.last.iter().any(|last| ids.contains(last))", "talk.last.is_some() && !ids.is_empty()"),
    "variables": ("*number >= least", "*number > least"),
    "since": ("*ago < under", "*ago <= under"),
    "cooldown": ("*ago < line.added.cooldown", "*ago + 1 < line.added.cooldown"),
    "automatic": (
        "due.take(1).map(|(id, _)| (id.clone(), 1)).collect()",
        "due.rev().take(1).map(|(id, _)| (id.clone(), 1)).collect()",
    ),
    "presence": ("!talk.is_reply && !is_present(world, talk, state)", "!is_present(world, talk, state)"),
    "dialogue_priority": ("of_top_priority(spoken)", "spoken"),
    "weight": ("line.added.weight.unwrap_or(BASE_WEIGHT)", "BASE_WEIGHT"),
}


class Rust:
    """The program, built in `folder`. Workers and later runs share one build."""

    def __init__(self, folder, scratch, with_slips=False):
        self.folder, self.scratch = folder, scratch
        name = "slipping" if with_slips else "conformance"
        command = ["cargo", "build", "--quiet", "--offline", "--target-dir", folder / "target"]
        if any(DEBIANS_CRATES.glob("serde_yaml-*")):
            command += ["--config", "source.crates-io.replace-with='debian'"]
            command += ["--config", f"source.debian.directory='{DEBIANS_CRATES}'"]
        with FileLock(folder / "lock"):
            _copy_source(folder / name, with_slips)
            subprocess.run(command, cwd=folder / name, check=True, capture_output=True, text=True)
            # Another worker's cargo may link the program afresh while this one runs it.
            self.program = shutil.copy(folder / "target" / "debug" / f"{name}{ENDING}", scratch)

    @cached_property
    def slipping(self):
        """A copy that has every one of SLIPS, and makes the one that `run` is given."""
        return Rust(self.folder, self.scratch, with_slips=True)

    def run(self, *arguments, slip=""):
        command, environment = [self.program, *arguments], {**os.environ, "SLIP": slip}
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=False)

    def read(self, *paths):
        """Return for each file its `lines` and `facts`, or an `error`."""
        return [json.loads(row) for row in self.run("--read", *paths).stdout.split("\n")[:-1]]


def _copy_source(copy, with_slips):
    """Write only the files that differ, so that cargo compiles only after a change."""
    example = REPOSITORY / "examples" / "rust"
    for path in (example / "Cargo.toml", *example.glob("src/*.rs")):
        text, target = path.read_text(encoding="utf-8"), copy / path.relative_to(example)
        if path.name == "Cargo.toml":
            text = text.replace('"conformance"', f'"{copy.name}"')
        elif path.name == "engine.rs" and with_slips:
            text = _with_slips(text)
        if not target.exists() or target.read_text(encoding="utf-8") != text:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text, encoding="utf-8")


def _with_slips(engine):
    assert [old for old, _ in SLIPS.values() if engine.count(old) != 1] == []
    choices = {old: f'(if slips("{name}") {{ {new} }} else {{ {old} }})' for name, (old, new) in SLIPS.items()}
    engine = re.sub("|".join(map(re.escape, choices)), lambda found: choices[found[0]], engine)
    return engine + 'fn slips(name: &str) -> bool { std::env::var("SLIP").unwrap() == name }\n'


def as_the_game_should_read(project, path):
    """Return what `Rust.read` should give for a file, going by sr's model of it."""
    facts = [
        {
            "id": each.id,
            "description": each.description,
            "characters": list(each.characters),
            "typical_confidence": list(map(str, each.typical)),
        }
        for each in project.facts.values()
        if each.origin.path == path
    ]
    lines = [each for each in project.lines if each.origin.path == path and not each.when.lacks]
    return {"lines": [_as_read(project, each) for each in lines], "facts": facts}


def _as_read(project, line):
    def gates(kind, *keys):
        return [dict(zip(keys, map(str, _fields(each)), strict=True)) for each in line.gates if type(each) is kind]

    when = line.when
    return {
        "id": line.id,
        "text": line.text,
        "location": when.location,
        "tags": list(line.tags),
        "role": role_of(project, line),
        "access": list(when.access),
        "situation": list(when.situations),
        "trust": when.trust,
        "mood": list(line.moods),
        "topic": list(line.topics),
        "character": when.character,
        "trigger": when.trigger,
        "priority": line.priority,
        "prerequisites": {
            "relationship": next(iter(gates(RelationshipGate, "target", "state")), None),
            "facts": gates(FactGate, "fact_id", "min_confidence"),
            "entity_attributes": gates(AttributeGate, "entity", "key", "value"),
        },
    }


def _fields(gate):
    return dataclasses.astuple(gate) if dataclasses.is_dataclass(gate) else gate


@pytest.fixture(scope="session")
def rust(request, tmp_path_factory):
    try:
        return Rust(request.config.cache.mkdir("rust"), tmp_path_factory.mktemp("rust"))
    except (OSError, subprocess.CalledProcessError) as error:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"examples/rust cannot be built: {getattr(error, 'stderr', None) or error}")
