"""Building and running the Rust program in examples/, outside the tree."""

import dataclasses
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers.project import REPOSITORY

from settled_reach_cli.model.features import role_of
from settled_reach_cli.model.gates import AttributeGate, FactGate, RelationshipGate

DEBIANS_CRATES = Path("/usr/share/cargo/registry")
PROGRAM = "conformance.exe" if os.name == "nt" else "conformance"


class Rust:
    """The program, built in `folder`. Those who share the folder share one build, under cargo's own lock."""

    def __init__(self, folder, name="conformance", change=None):
        self.folder = folder
        self.program = folder / "target" / "debug" / PROGRAM.replace("conformance", name)
        source = folder / name
        if not source.exists():
            _copy_source(source, name, change)
        command = ["cargo", "build", "--quiet", "--offline", "--target-dir", folder / "target"]
        if any(DEBIANS_CRATES.glob("serde_yaml-*")):
            command += ["--config", "source.crates-io.replace-with='debian'"]
            command += ["--config", f"source.debian.directory='{DEBIANS_CRATES}'"]
        subprocess.run(command, cwd=source, check=True, capture_output=True, text=True)
        # Another worker's cargo may link the program afresh while this one runs it.
        self.program = _own_copy(self.program)

    def changed(self, name, old, new):
        """Return the program with one change to its engine. Only its own crate is compiled again."""
        return Rust(self.folder, name, (old, new))

    def run(self, *arguments):
        return subprocess.run([self.program, *arguments], capture_output=True, encoding="utf-8", check=False)

    def read(self, *paths):
        """Return for each file its `lines` and `facts`, or an `error`."""
        return [json.loads(row) for row in self.run("--read", *paths).stdout.split("\n")[:-1]]


def _own_copy(program):
    return shutil.copy(program, program.with_name(f"{os.getpid()}-{program.name}"))


def _copy_source(source, name, change):
    draft = source.with_name(f"{name}-{os.getpid()}")
    shutil.copytree(REPOSITORY / "examples" / "rust", draft, ignore=shutil.ignore_patterns("target", "Cargo.lock"))
    _replace(draft / "Cargo.toml", '"conformance"', f'"{name}"')
    if change:
        _replace(draft / "src" / "engine.rs", *change)
    try:
        draft.rename(source)
    except OSError:  # another worker came first
        shutil.rmtree(draft)


def _replace(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1, old
    path.write_text(text.replace(old, new), encoding="utf-8")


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
def rust(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "rust"
    try:
        return Rust(folder)
    except (OSError, subprocess.CalledProcessError) as error:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"examples/rust cannot be built: {getattr(error, 'stderr', None) or error}")
