"""Starts two editing commands together, many times, and counts lost edits. Run: python benchmarks/races.py

Two processes stay loaded and set off from a barrier, so that start-up time does not part them.
Both commands change the same files. One that exits 0 must have left all of its edit, and one that exits 2 none.
Exit 1 if an edit is lost or half made, a command fails in another way, or a hidden file is left.
"""

import argparse
import contextlib
import io
import itertools
import multiprocessing
import shutil
import sys
import tempfile
from collections import Counter
from multiprocessing.pool import Pool
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import NamedTuple

from projects import declare_game

from settled_reach_cli.cli.main import run

FILES = 10
_start: Barrier


class Edit(NamedTuple):
    arguments: list[str]
    mark: str  # text that only this edit writes
    times: int


EDITS = [
    Edit(["rename", "world.tip", "world.hint"], "world.hint", FILES + 1),
    Edit(["rename", "world.lead", "world.clue"], "world.clue", FILES + 1),
    Edit(["lint", "--fix"], "[public]", FILES),
    Edit(["import", "sheet.csv"], "Reworded", FILES),
    Edit(["new", "fact", "world.fog"], "world.fog", 1),
]


def sr(folder: Path, arguments: list[str]) -> int:
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return run(arguments)


def _keep_barrier(barrier: Barrier) -> None:
    global _start
    _start = barrier


def _run_together(folder: Path, arguments: list[str]) -> int:
    _start.wait()
    return sr(folder, arguments)


def generate(folder: Path) -> None:
    facts = "".join(
        f"  - id: world.{name}\n    description: A {name}.\n    external: true\n" for name in ("tip", "lead")
    )
    npcs = "".join(f"  - {{id: 'npc:p{each}', name: P{each}, role: role_{each % 4}}}\n" for each in range(FILES))
    files = {"fact-catalog/world.yaml": f"facts:\n{facts}", "content/people.yaml": f"npcs:\n{npcs}"}
    for each in range(FILES):
        files[f"content/p{each}.yaml"] = (
            f"- id: line_{each}\n  text: Drafted words {each}.\n  npc: p{each}\n"
            "  access: [peer]\n  situation: [routine]\n"
            "  prerequisites: {facts: [{fact_id: world.tip, min_confidence: knows_of}]}\n"
            "  grants: [{fact_id: world.lead, confidence: knows_of}]\n"
            f"- id: slip_{each}\n  text: Other words {each}.\n  npc: p{each}\n"
            "  access: [Public]\n  situation: [routine]\n"
        )
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    declare_game(folder)
    sr(folder, ["export", "-o", "sheet.csv"])
    sheet = folder / "sheet.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"Drafted", b"Reworded"))


def race(pool: Pool, folder: Path, pair: tuple[Edit, Edit]) -> str:
    """Return how it ended."""
    codes = pool.starmap(_run_together, [(folder, each.arguments) for each in pair], chunksize=1)
    text = "".join(path.read_text(encoding="utf-8") for path in folder.rglob("*.yaml"))
    if any(code not in (0, 2) for code in codes) or 0 not in codes:
        return "failed"
    if any(text.count(edit.mark) != (0 if code else edit.times) for edit, code in zip(pair, codes, strict=True)):
        return "lost an edit"
    if any(folder.rglob(".*")):
        return "left a file"
    return "one refused" if any(codes) else "both edits made"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=200)
    pairs = itertools.islice(itertools.cycle(itertools.permutations(EDITS, 2)), parser.parse_args().races)
    good, bad = ("both edits made", "one refused"), ("lost an edit", "left a file", "failed")
    ends: Counter[str] = Counter()
    barrier = multiprocessing.Barrier(2)
    with tempfile.TemporaryDirectory() as temporary, multiprocessing.Pool(2, _keep_barrier, [barrier]) as pool:
        start, folder = Path(temporary, "start"), Path(temporary, "race")
        generate(start)
        for pair in pairs:
            ends[race(pool, shutil.copytree(start, folder), pair)] += 1
            shutil.rmtree(folder)
    print(f"{ends.total()} races:", ", ".join(f"{ends[each]} {each}" for each in good + bad))
    return 1 if any(ends[each] for each in bad) else 0


if __name__ == "__main__":
    sys.exit(main())
