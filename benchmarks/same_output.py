"""Runs every command on the sample and the test projects, here and in another checkout, and shows what differs.

Run: python benchmarks/same_output.py OTHER_CHECKOUT [COMMAND...]
It compares exit codes, both streams and the files written. Exit 1 if anything differs.
"""

import argparse
import difflib
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
SAMPLE = ("content", "fact-catalog", "translations", "sr.yaml")
# Each of these runs as text and as JSON, in a fresh copy. `other` is a copy in which a gate and a text differ.
WITH_JSON = """
lint
lint --diff --engine intended
why --all
why {line}
why {fact}
prove --witness out --junit out.xml
coverage
diff ../other
rule
simulate --npc {npc} --count 3
simulate --trigger time_idle
play content
playtest --runs 4 --minutes 10 --jobs 1
gossip {fact} --from {npc} --runs 20
graph
graph --to {fact}
facts
lines --npc {npc}
stats
new greetings --npc {npc}
new fact world.new_one
rename {fact} world.renamed
rename {line} renamed
recover
export -o out.csv --order story
export -o out.xlsx --npc {npc}
import ../sheet.csv
translate fr
voice content
build -o out --cases --draft
init out
init --adopt
schema
"""
AS_TYPED = """
lint --format sarif
prove --format github
diff ../other --format markdown
graph --format dot
graph --format mermaid
rule --format markdown
report -o out.html --runs 2
"""


def sr(arguments: str) -> str:
    from settled_reach_cli.cli.main import run

    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = run(shlex.split(arguments))
    return f"exit {code}\n{out.getvalue()}\n{err.getvalue()}"


def text_of(path: Path) -> str:
    if path.suffix == ".xlsx":
        return zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml").decode().replace("<row", "\n<row")
    return path.read_text(encoding="utf-8").replace("},{", "},\n{")  # the report's data is one long row


def files_in(folder: Path) -> dict[str, str]:
    return {path.relative_to(folder).as_posix(): text_of(path) for path in sorted(folder.rglob("*")) if path.is_file()}


def outputs_on(source: Path, commands: list[str], work: Path) -> dict[str, str]:
    from settled_reach_cli import load

    copy, other = work / "story", work / "other"
    shutil.copytree(source, other)
    with chdir(other):
        line = json.loads(sr("lines --format json").split("\n", 1)[1].rpartition("}")[0] + "}")["lines"][-1]
        sr("export -o ../sheet.csv")
    sheet = work / "sheet.csv"
    sheet.write_bytes(sheet.read_bytes().replace(line["text"][:12].encode(), line["text"][:12].encode() + b" so"))
    for path in sorted((other / "content").rglob("*.yaml"))[::2]:
        path.write_bytes(path.read_bytes().replace(b"[public]", b"[peer]", 1).replace(b'text: "', b'text: "So. ', 1))
    project = load(source)._project
    names = {"line": line["id"], "fact": min(project.granted_by or project.facts), "npc": min(project.npcs)}
    found, before = {}, files_in(source)
    for command in commands:
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(source, copy)
        with chdir(copy):
            text = sr(command.format(**names))
        written = (f"--- {name}\n{now}" for name, now in files_in(copy).items() if before.get(name) != now)
        found[f"{source.name}: sr {command}"] = "\n".join([text, *written]).replace(str(work), "")
    return found


def outputs(only: list[str]) -> dict[str, str]:
    typed = WITH_JSON.strip().splitlines()
    commands = [*typed, *(f"{each} --format json" for each in typed), *AS_TYPED.strip().splitlines()]
    commands = [each for each in commands if not only or each.split()[0] in only]
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder, "sample")
        shutil.copytree(
            REPOSITORY, sample, ignore=lambda top, names: set(names) - set(SAMPLE) if top == str(REPOSITORY) else ()
        )
        for source in (sample, *sorted((REPOSITORY / "tests/projects").iterdir())):
            found |= outputs_on(source, commands, Path(folder, f"on-{source.name}"))
    return found


def outputs_of(checkout: Path, only: list[str]) -> dict[str, str]:
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve()), "PYTHONHASHSEED": "0"}
    return json.loads(subprocess.check_output([sys.executable, __file__, "-", *only], env=environment))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="a checkout; a .json file that `-` printed; or `-`, to print this side's")
    parser.add_argument("commands", nargs="*")
    asked = parser.parse_args()
    if asked.other == "-":
        json.dump(outputs(asked.commands), sys.stdout)
        return
    other = Path(asked.other)
    theirs = json.loads(other.read_text()) if other.is_file() else outputs_of(other, asked.commands)
    ours = outputs_of(REPOSITORY, asked.commands)
    differing = [name for name in ours if ours[name] != theirs[name]]
    for name in differing:
        rows = list(difflib.unified_diff(theirs[name].splitlines(), ours[name].splitlines(), lineterm="", n=0))
        print(name, *(row[:200] for row in rows[2:14]), sep="\n  ")
    print(f"{len(differing)} of {len(ours)} runs differ.")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
