"""Times `sr prove` against `sr lint`, in processor time. Run: python benchmarks/promises.py

Exit 1 if a bound is passed, or a verdict is not the one that its promise was built to get.
Needs Linux or macOS, for the processor time and peak memory of a child process.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from processor_time import cost_of
from projects import SHAPES, generate_shape

from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.loading.sources.disk import read_folder
from settled_reach_cli.model.content import Line

REPOSITORY = Path(__file__).resolve().parent.parent
LINES = 10_000
SAMPLE_BOUND, LARGE_BOUND, MEGABYTES, DECIDED = 10, 20, 1_000, 0.9

Data = dict[str, Any]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    document: Data | None  # None if it was stopped


def run(folder: Path, command: str, limit: int) -> Run:
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(
            [sys.executable, "-m", "settled_reach_cli", command, "--format", "json" if command == "prove" else "text"],
            cwd=folder,
            stdout=output,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
        )
        seconds, megabytes = cost_of(child)
        if child.returncode > 1:
            sys.exit(f"sr {command} could not run in {folder}")
        output.seek(0)
        document = json.load(output) if command == "prove" and child.returncode >= 0 else None
    return Run(seconds, megabytes, document)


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


def is_within_bounds(name: str, folder: Path, bound: int, options: argparse.Namespace) -> bool:
    pairs = [(run(folder, "lint", options.limit), run(folder, "prove", options.limit)) for _ in range(options.rounds)]
    lint, prove = (statistics.median(each.seconds for each in runs) for runs in zip(*pairs, strict=True))
    last = pairs[-1][1]
    if last.document is None:
        print(f"{name}: stopped after {last.seconds:.0f} s, at {last.megabytes:.0f} MB; lint took {lint:.2f} s: MISSED")
        return False
    if last.document["errors"]:
        sys.exit(f"{name} has an error: {last.document['errors'][0]}")
    proofs = last.document["promises"]
    promises = {each["id"] for each in proofs}
    undecided = {each["id"] for each in proofs if each["verdict"] == "undecided"}
    wrong = {each["id"] for each in proofs if {each["id"].split("_")[0], each["verdict"]} == {"kept", "broken"}}
    decided = len(promises - undecided)
    checks = {
        f"prove {prove:.2f} s / lint {lint:.2f} s = {prove / lint:.1f}, at most {bound}": prove <= bound * lint,
        f"{last.megabytes:.0f} MB, at most {MEGABYTES}": last.megabytes <= MEGABYTES,
        f"{decided} of {len(promises)} decided, at least {DECIDED:.0%}": decided >= DECIDED * len(promises),
        f"wrong verdicts, {', '.join(sorted(wrong)) or 'none'}": not wrong,
    }
    print(f"{name}:", ", ".join(f"{n} {verdict}" for verdict, n in Counter(each["verdict"] for each in proofs).items()))
    for words, is_met in checks.items():
        print(f"  {words}: {'met' if is_met else 'MISSED'}")
    return all(checks.values())


def main() -> None:
    shapes = [shape for shape in SHAPES if shape != "no_registry"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--shapes", nargs="*", choices=shapes, default=shapes)
    parser.add_argument("--limit", type=int, default=120, help="stop a run after this many seconds of processor time")
    parser.add_argument("--keep", type=Path, help="write the generated projects here, and leave them")
    options = parser.parse_args()
    met = [is_within_bounds("the sample", REPOSITORY, SAMPLE_BOUND, options)]
    with tempfile.TemporaryDirectory() as work:
        for shape in options.shapes:
            folder = Path(options.keep or work, shape)
            (folder / "content/promises.yaml").unlink(missing_ok=True)
            generate_shape(folder, shape, LINES)
            add_promises(folder)
            met.append(is_within_bounds(f"{LINES:,} lines, {shape}", folder, LARGE_BOUND, options))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
