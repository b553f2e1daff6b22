"""Times the commands that ask the solver against `sr lint`, on stories of a real game's size.

Run: python benchmarks/proofs.py. Each figure is processor time or peak memory, with the search's own process. Exit 1 if
a bound is passed, a verdict is undecided, or one is not what its promise was built to get. Needs Linux or macOS.
"""

import argparse
import json
import math
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from processor_time import cost_of
from projects import generate_shape
from stories import generate_campaign, generate_linked

from settled_reach_cli.lint.prove import story_rules
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.content import Line

CHECK_LINTS = 30
LINTS, MEGABYTES, GROWTH, REPORT_MEGABYTES = 20, 1_000, 6, 10
MOST_SECONDS = 120  # a command is stopped here, and counts as past its bounds
COMMANDS = {
    "prove": ("prove", "--format", "json"),
    "checks": ("prove", *story_rules(), "--format", "json"),
    "why --all": ("why", "--all"),
    "coverage": ("coverage",),
    "diff": ("diff", "../before"),
    "report": ("report", "-o", "../report.html"),
}
Data = dict[str, Any]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(folder: Path, *arguments: str) -> Run:
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(
            [sys.executable, "-m", "settled_reach_cli", *arguments],
            cwd=folder,
            stdout=output,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS)),
        )
        seconds, megabytes = cost_of(child)
        output.seek(0)
        return Run(seconds if child.returncode in (0, 1) else math.inf, megabytes, output.read().decode())


def needing(fact: str, level: str = "knows_of") -> Data:
    return {"facts": [{"fact_id": fact, "min_confidence": level}]}


def subplot(number: int, npc: str, clue: str, is_sound: bool) -> Iterator[tuple[str, Data]]:
    """Yield the entries of a lie, a confession and an ending that hang on a generated fact.

    In one that is not sound the lie is never retired, the ending needs a level that fades, and a leak gives it away.
    """
    lie, confession, ending, leak = (f"{each}_{number}" for each in ("lie", "confession", "ending", "leak"))
    truth, confessed = f"world.truth_{number}", {"played": [confession]}

    def line(name: str, gates: Data, **more: Any) -> tuple[str, Data]:
        plain = {"id": name, "text": f"The {name}.", "npc": npc, "access": ["public"], "situation": ["routine"]}
        return "lines", plain | {"prerequisites": gates} | more

    yield "facts", {"id": truth, "description": f"Truth number {number}."}
    yield line(lie, needing(clue, "suspects") | ({"unless": confessed} if is_sound else {}))
    yield line(confession, needing(clue), once=True, grants=[{"fact_id": truth, "confidence": "knows_details"}])
    yield line(ending, confessed if is_sound else needing(truth, "knows_details"))
    yield line(leak, {"any_of": [{"played": [ending]}, needing(truth if is_sound else clue, "suspects")]})
    verdict = "kept" if is_sound else "broken"
    yield "promises", {"id": f"{verdict}_retires_{number}", "never": lie, "after": confessed}
    yield "promises", {"id": f"{verdict}_waits_{number}", "never": leak, "before": confessed}
    # The generated story may itself lose the clue, so a sound subplot does not settle this one.
    yield "promises", {"id": f"{'open' if is_sound else verdict}_ends_{number}", "can_always": {"played": [ending]}}


def add_promises(folder: Path) -> None:
    """Write 20 promises: 12 on four subplots, and 8 on the generated lines. An id starts with the verdict, if known."""
    project = load_project(read_folder(folder))
    givers = [line for line in project.lines if line.grants]
    source = {line.grants[0].fact: line for line in givers}

    def giver(share: float) -> Line:
        return givers[int(share * (len(givers) - 1))]

    def two_back(line: Line) -> str:
        return source[line.needs[0].fact].needs[0].fact

    entries = [
        entry
        for number, share in enumerate((0.45, 0.6, 0.8, 0.95))
        for entry in subplot(number, f"person-{number * 7}", giver(share).grants[0].fact, is_sound=number % 2 == 0)
    ]
    for number, line in enumerate((giver(0.55), giver(1))):
        other = giver(0.3 + number / 10)
        promises = (
            {"id": f"kept_in_order_{number}", "never": line.id, "before": needing(two_back(line), "suspects")},
            {"id": f"broken_in_order_{number}", "never": other.id, "before": {"played": [line.id]}},
            {"id": f"broken_stops_{number}", "never": other.id, "after": {"played": [line.id]}},
            {"id": f"open_learned_{number}", "can_always": needing(line.grants[0].fact)},
        )
        entries += [("promises", each) for each in promises]
    sections = {name: [data for section, data in entries if section == name] for name, _ in entries}
    (folder / "content/promises.yaml").write_text(json.dumps(sections, indent=2), encoding="utf-8")


def awkward(shape: str, folder: Path) -> None:
    generate_shape(folder, shape, 10_000)
    add_promises(folder)


STORIES: dict[str, Callable[[Path], None]] = {
    "linked_10": partial(generate_linked, copies=10),
    "linked_40": partial(generate_linked, copies=40),
    "campaign": generate_campaign,
    **{shape: partial(awkward, shape) for shape in ("deep", "shared_role", "any_role", "chain")},
}


def change_one_line(folder: Path) -> None:
    """Move the first line that grants a fact, and is routine, to the night. Much of the story follows from it."""
    project = load_project(read_folder(folder))
    line = next(each for each in project.lines if each.grants and each.when.situations == ("routine",))
    path = folder / line.origin.path
    text = path.read_text(encoding="utf-8")
    at = text.index("routine", text.index(line.id))
    path.write_text(text[:at] + text[at:].replace("routine", "night_shift", 1), encoding="utf-8")


def faults_in(name: str, done: Run) -> Iterator[str]:
    if name == "why --all" and "undecided" in (totals := done.output.splitlines()[-1]):
        yield totals
    if name == "checks":
        checks = json.loads(done.output)["checks"]
        print("   ", dict(Counter(each["rule"] if each["witness"] else "undecided" for each in checks)))
    if name == "prove":
        proofs = json.loads(done.output)["promises"]
        print("   ", dict(Counter(each["verdict"] for each in proofs)))
        for each in proofs:
            if each["verdict"] == "undecided" or {each["id"].split("_")[0], each["verdict"]} == {"kept", "broken"}:
                yield f"{each['id']} is {each['verdict']}"


def measure(story: str, work: Path, names: list[str]) -> tuple[dict[str, float], list[str]]:
    """Return each command's seconds, and what is past a bound."""
    before, after = work / "before", work / "after"
    STORIES[story](before)
    shutil.copytree(before, after)
    change_one_line(after)
    lint = sorted(run(after, "lint").seconds for _ in range(3))[1]  # every ratio rests on it, and it is quick
    print(f"{story}: lint takes {lint:.2f} s")
    seconds, faults, promises = {}, [], list(load_project(read_folder(after)).promises)
    for name in names:
        done = run(after, *COMMANDS[name], *(promises if name == "prove" else ()))
        bound = CHECK_LINTS if name == "checks" else LINTS
        seconds[name] = done.seconds
        print(f"  {name:<10}{done.seconds / lint:>6.1f} lints {done.megabytes:>6.0f} MB", flush=True)
        if done.seconds > bound * lint or done.megabytes > MEGABYTES:
            faults.append(f"{name} is past {bound} lints or {MEGABYTES} MB")
        faults += faults_in(name, done) if done.seconds < math.inf else ()
    if (page := work / "report.html").exists():
        print(f"  the report is {(size := page.stat().st_size / 1e6):.1f} MB")
        faults += [f"the report is past {REPORT_MEGABYTES} MB"] * (story == "campaign" and size > REPORT_MEGABYTES)
    return seconds, [f"{story}: {each}" for each in faults]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--story", action="append", choices=STORIES, help="only this story; repeatable")
    parser.add_argument("--command", action="append", choices=COMMANDS, help="only this command; repeatable")
    options = parser.parse_args()
    seconds, faults = {}, []
    for story in options.story or STORIES:
        with tempfile.TemporaryDirectory() as work:
            seconds[story], found = measure(story, Path(work), options.command or list(COMMANDS))
        faults += found
    for name, small in seconds["linked_10"].items() if {"linked_10", "linked_40"} <= seconds.keys() else ():
        growth = seconds["linked_40"][name] / small
        print(f"{name}, from 10 copies to 40: {growth:.1f} times")
        faults += [f"{name} grows more than {GROWTH} times"] * (not growth <= GROWTH)
    print("\n".join(f"PAST THE BOUND: {each}" for each in faults) or "Every bound is met.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
