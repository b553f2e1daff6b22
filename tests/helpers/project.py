"""Writing small projects, and running sr on them."""

import io
import json
import re
import subprocess
import sys
import textwrap
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from helpers.machine import program

from settled_reach_cli.cli.main import run
from settled_reach_cli.model.features import FEATURES

REPOSITORY = Path(__file__).resolve().parents[2]
SR = [sys.executable, "-m", "settled_reach_cli"]


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def as_bytes(content):
    """Bytes as they are, text dedented, and anything else as JSON, which is YAML too."""
    if isinstance(content, bytes):
        return content
    if isinstance(content, str):
        return textwrap.dedent(content).lstrip("\n").encode()
    return json.dumps(content, indent=2, ensure_ascii=False).encode()


def with_game(settings):
    if isinstance(settings, dict):
        return {**settings, "game": settings.get("game", GAME)}
    if isinstance(settings, str) and "game" not in settings:
        return textwrap.dedent(settings).strip("\n") + "\n" + READS_ALL
    return settings


class Desk:
    """A folder to write a project in. Its game reads every feature, unless sr.yaml says otherwise or it is `bare`."""

    def __init__(self, root):
        self.root = root
        self.is_bare = False

    def bare(self):
        """From here on, add nothing to what a test writes."""
        self.is_bare = True
        return self

    def write(self, path, content):
        if not self.is_bare and path == "sr.yaml":
            content = with_game(content)
        elif not self.is_bare and str(path).startswith("content/") and not (self.root / "sr.yaml").exists():
            self.write("sr.yaml", READS_ALL)
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(as_bytes(content))
        return target

    def story(self, **sections):
        """A whole project in one file."""
        return self.write("content/story.yaml", sections)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text
        (self.root / path).write_bytes(text.replace(old, new, 1).encode())

    def reads(self, features):
        """Change the list of features that sr.yaml says the game reads."""
        self.edit("sr.yaml", re.search(r"reads: \[.*?\]", self.read("sr.yaml"), re.S)[0], f"reads: {features}")

    def sr(self, *arguments):
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            code = run([str(each) for each in arguments])
        return Result(code, out.getvalue(), err.getvalue())

    def json(self, *arguments):
        result = self.sr(*arguments, "--format", "json")
        assert result.code in (0, 1), result.err
        return result.json

    def findings(self, *arguments, rule=None):
        """Lint's findings: those of one rule, or else all but the infos."""
        found = self.json("lint", *arguments)["findings"]
        return [each for each in found if (each["rule"] == rule if rule else each["severity"] != "info")]

    def git(self, *arguments, check=True, **more):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        return subprocess.run(
            [program("git"), *who, *arguments], cwd=self.root, check=check, capture_output=True, text=True, **more
        )


def line(id, **more):
    """Dialogue that anyone can hear from a pilot, unless `more` says otherwise."""
    return {
        "id": id,
        "text": f"Words of {id}.",
        "role": "pilot",
        "access": ["public"],
        "situation": ["routine"],
        **more,
    }


def thought(id, **more):
    return {"id": id, "text": f"Thought of {id}.", "character": "hero", "trigger": "time_idle", **more}


def facts(*topics, **more):
    return [{"id": f"world.{topic}", "description": f"About {topic}.", **more} for topic in topics]


def npc(name, **more):
    return {"id": f"npc:{name}", "name": name.title(), "role": "pilot", **more}


def needs(**levels):
    """`needs(gate="knows_of")` is the prerequisite on world.gate."""
    return {"facts": [{"fact_id": f"world.{topic}", "min_confidence": level} for topic, level in levels.items()]}


def grants(**levels):
    return [{"fact_id": f"world.{topic}", "confidence": level} for topic, level in levels.items()]


HERO = [{"id": "hero"}]
GAME = {"reads": list(FEATURES), "loads": "build"}
READS_ALL = f"game: {json.dumps(GAME)}\n"  # an sr.yaml under which nothing is said of the game
