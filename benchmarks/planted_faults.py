"""Plant faults in sound stories, and count how many of the harmful ones lint and the story checks find unasked.

A fault is harmful if a search of the engine shows that it loses an ending, or an item that something waits on, which
the unchanged story could not lose. Only a new error or warning counts as finding it. The search does not play what game
code may set, so a story that needs it, or that passes the cap, is left unjudged.
"""

import argparse
import json
import random
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import chdir
from pathlib import Path

import yaml

REPOSITORY = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPOSITORY / "tests"))

from helpers.exhaustive.promises import TooLargeError  # noqa: E402
from helpers.exhaustive.whole_states import WholeSearch  # noqa: E402
from helpers.project import Desk  # noqa: E402

from settled_reach_cli.analysis.survey import Survey  # noqa: E402
from settled_reach_cli.engine import actions  # noqa: E402
from settled_reach_cli.lint.story_checks import check_story  # noqa: E402
from settled_reach_cli.loading.loader import load_project  # noqa: E402
from settled_reach_cli.loading.sources.disk import read_folder  # noqa: E402

STORIES = [*(REPOSITORY / "tests/projects" / name for name in ("mystery", "errands", "romance")), REPOSITORY]
MOST_STEPS = 20_000
TARGET = 0.9


class Search(WholeSearch):
    def _moves(self, state):
        return (each for each in super()._moves(state) if not isinstance(each, actions.Set))

    def _as_an_enemy(self, state, action):
        return ()

    def _key(self, state):
        project, encounter = self.project, state.encounter
        return (
            tuple(map(state.has_played, self.marked)),
            tuple(
                min(most, x) if (x := state.minutes_since(n)) is not None else most for n, most in self.clocks.items()
            ),
            tuple(map(state.variable, project.variables)),
            tuple(map(state.fact_level, project.facts)),
            tuple(state.standing(npc).relationship for npc in project.npcs),
            state.location,
            encounter and (encounter.npc, encounter.last in project.replies and encounter.last),
        )

    def can_lose(self, names):
        """Return whether, before any ending, a playthrough can come to where none of these has played, or can."""
        stops = {*names, *(each.id for each in self.project.endings)}
        leading, hopeful = defaultdict(set), set()
        for number, edges in enumerate(self.edges):
            for edge in edges:
                leading[edge.after].add(number)
                if plays(edge, names):
                    hopeful.add(number)
        seen = {edge.after for edge in self.starts if not plays(edge, stops)}
        seen = closure(seen, lambda number: {edge.after for edge in self.edges[number] if not plays(edge, stops)})
        return not seen <= closure(hopeful, leading.__getitem__)

    def losses(self):
        project = self.project
        endings = {each.id for each in project.endings}
        waited = [part for x in (*project.lines, *project.events.values()) for g in x.gates for part in g.parts]
        names = {name for part, helps in waited if helps for name in part.items} | set(project.replies) | endings
        needed = {name for part, helps in waited if helps for name in (*part.facts, *part.variables)}
        for item in (*project.lines, *project.events.values()):
            if needed & {*(x.fact for x in item.grants), *(x.variable for x in item.effects.variables)}:
                names.add(item.id)
        return {name for name in names if self.can_lose({name})} | (
            {"every ending"} if self.can_lose(endings) else set()
        )


def plays(edge, names):
    return any(name in names for played, _ in edge.looks for name in played)


def closure(found, following):
    waiting = list(found)
    for each in waiting:
        waiting += following(each) - found
        found |= following(each)
    return found


def listed(value):
    return value if isinstance(value, list) else [value]


def pick(chance, choices):
    return choices[int(chance.random() * len(choices))]


def drop_a_gate(item, chance, project):
    if gates := item.get("prerequisites"):
        del gates[key := pick(chance, list(gates))]
        if not gates:
            del item["prerequisites"]
        return f"drop `{key}`"


def add_once(item, chance, project):
    if "text" in item and not item.get("once"):
        item["once"] = True
        return "add `once`"


def add_unless(item, chance, project):
    other = pick(chance, sorted({*project.lines_by_id, *project.events} - {item["id"]}))
    gates = item.setdefault("prerequisites", {})
    gates["unless"] = [*listed(gates.get("unless", [])), {"played": other}]
    return f"add `unless` {other}"


def raise_a_level(item, chance, project):
    for need in listed(item.get("prerequisites", {}).get("facts", [])):
        higher = {"suspects": "knows_of", "knows_of": "knows_details"}.get(need.get("min_confidence", "suspects"))
        if higher:
            need["min_confidence"] = higher
            return f"raise {need['fact_id']} to {higher}"


def sour(item, chance, project):
    npc = pick(chance, sorted(project.npcs))
    item.setdefault("effects", {})["relationship"] = {"target": npc, "state": "hostile"}
    return f"make {npc} hostile"


FAULTS = [drop_a_gate, add_once, add_unless, raise_a_level, sour]


def copy_without_promises(story, folder):
    """Return the documents of the copy's content, by path."""
    shutil.rmtree(folder, ignore_errors=True)
    for name in ("content", "fact-catalog"):
        if (story / name).exists():
            shutil.copytree(story / name, folder / name, ignore=shutil.ignore_patterns("promises.yaml", "scenarios"))
    shutil.copy(story / "sr.yaml", folder)
    return {path: yaml.safe_load(path.read_bytes()) for path in sorted((folder / "content").rglob("*.yaml"))}


def plant(documents, chance, project):
    items = [
        (path, item)
        for path, document in documents.items()
        if isinstance(document, dict)
        for item in (*document.get("lines", ()), *document.get("events", ()))
    ]
    while True:
        fault = pick(chance, FAULTS)
        for path, item in sorted(items, key=lambda _: chance.random()):
            if what := fault(item, chance, project):
                path.write_text(json.dumps(documents[path], indent=1), encoding="utf-8")
                return f"{item['id']}: {what}"


def losses_in(folder):
    try:
        return Search(load_project(read_folder(folder)), MOST_STEPS).losses()
    except TooLargeError:
        return None


def findings_in(folder):
    with chdir(folder):
        found = {(each["rule"], each["line_id"], ()) for each in Desk(folder).findings()}
    checks = check_story(Survey(load_project(read_folder(folder)))).findings
    return found | {(x.problem.rule, x.found.item.id, x.found.lost) for x in checks if x.found.witness}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", type=int, default=10, help="faults in each story")
    options = parser.parse_args()
    chance, counts = random.Random(options.seed), Counter()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "story"
        for story in STORIES:
            name = "sample" if story == REPOSITORY else story.name
            copy_without_promises(story, folder)
            project, lost, known = load_project(read_folder(folder)), losses_in(folder), None
            if lost is None:
                counts["unjudged"] += options.each
                print(f"{name}: too large to search", flush=True)
                continue
            known = findings_in(folder)
            for _ in range(options.each):
                what = plant(copy_without_promises(story, folder), chance, project)
                now = losses_in(folder)
                verdict, detail = "unjudged" if now is None else "harmless", ""
                if now and now - lost:
                    rules = sorted({each[0] for each in findings_in(folder) - known})
                    verdict, detail = "found" if rules else "missed", f"; loses {sorted(now - lost)} {rules}"
                counts[verdict] += 1
                print(f"{verdict:9}{name}, {what}{detail}", flush=True)
    harmful = counts["found"] + counts["missed"]
    print(f"Found {counts['found']} of {harmful}; {counts['harmless']} harmless, {counts['unjudged']} unjudged.")
    return 0 if harmful and counts["found"] >= TARGET * harmful else 1


if __name__ == "__main__":
    sys.exit(main())
