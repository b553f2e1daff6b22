"""Plant faults in sound stories, and count how many of the harmful ones lint and the story checks find unasked.

A fault is harmful if a search of the engine shows that it loses an ending, or an item that something waits on, which
the unchanged story could not lose. Only a new error or warning counts as finding it. The sample is too large to search.
There, seeded players each try to hear everything, and what one of them never hears is lost. That proves nothing, so it
has a row of its own, and a fault that they do not notice is unjudged.
"""

import argparse
import json
import random
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import chdir, suppress
from functools import partial
from itertools import product
from pathlib import Path

import yaml

REPOSITORY = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPOSITORY / "tests"))

from helpers.exhaustive.promises import TooLargeError, played_in  # noqa: E402
from helpers.exhaustive.steps import with_each_reply  # noqa: E402
from helpers.exhaustive.whole_states import WholeSearch  # noqa: E402
from helpers.project import Desk  # noqa: E402

from settled_reach_cli.analysis.static import Analysis  # noqa: E402
from settled_reach_cli.engine import actions  # noqa: E402
from settled_reach_cli.engine.step import act, finish, start  # noqa: E402
from settled_reach_cli.lint.prove import check_story  # noqa: E402
from settled_reach_cli.loading.disk import read_folder  # noqa: E402
from settled_reach_cli.loading.loader import load_project  # noqa: E402
from settled_reach_cli.model.vocabulary import NOWHERE, Level, Phase, Relationship  # noqa: E402

STORIES = ["mystery", "errands", "romance", "sample"]
PLAYERS = 2  # for each character. The unchanged sample gets four times as many
MOST_STEPS = 20_000
TARGET = 0.9
ADDED = frozenset(["arrival", "shift_end", "shift_transition", "alone", "emergency", "observation"])  # situations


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
        lost = {name for name in awaited(self.project) if self.can_lose({name})}
        return lost | ({"every ending"} if self.can_lose({each.id for each in self.project.endings}) else set())


class Player:
    """Takes, in a random order, each step that plays something new, while the game sets what the story has not."""

    def __init__(self, project, character, seed):
        self.state, self.chance, self.heard = start(project, character), random.Random(seed), set()
        self.project = project = self.state.project
        triggers = {(x.when.trigger, x.when.npc or "", x.when.location or "") for x in project.lines if x.when.trigger}
        self.errands = [
            *(partial(self._visit, npc, x) for npc in project.npcs.values() for x in Relationship),
            *(partial(self._take, actions.Happen(each)) for each in project.events.values() if not each.automatic),
            *(partial(self._think, *each) for each in sorted(triggers)),
        ]

    def play(self):
        """Return what was heard, once neither trying everything nor waiting brings any more."""
        for minutes in (0, 1, 1000):
            self.state, count = finish(act(self.state, actions.Wait(minutes))).state, -1
            while count < (count := len(self.heard)):
                for errand in sorted(self.errands, key=lambda _: self.chance.random()):
                    errand()
        return self.heard

    def _take(self, action, scene=None):
        """Keep the step if it plays something new. Return the state after it, if it can be taken."""
        scene = scene or self.state
        with suppress(actions.StepError):
            ways = with_each_reply(scene, action)
            fresh = [each for each in ways if (said := getattr(each, "say", None)) and said.id not in self.heard]
            turn = finish(act(scene, pick(self.chance, fresh or ways))) if ways else None
            if turn and (news := set(played_in(turn.happened)) - self.heard):
                self.state, self.heard = turn.state, self.heard | news
            return turn and turn.state

    def _think(self, trigger, npc, place):
        scene = act(self.state, actions.Set(location=place or NOWHERE)).state
        self._take(actions.Trigger(trigger, self.project.npcs.get(npc)), scene)

    def _visit(self, npc, relationship):
        for place, phase in product(npc.locations or [NOWHERE], Phase):
            related = {} if self.state.standing(npc.id).set_by_story else {npc.id: relationship}
            world = actions.Set(phase, place, ADDED, related, confidence={npc.id: Level.DIRECT})
            scene = self._take(actions.Talk(npc), act(self.state, world).state)
            for option in (each for each in self.project.dialogue_of(npc) if each.when.by_player):
                scene = scene and (self._take(actions.Choose(option), scene) or scene)
        self._take(actions.Confront(npc))


def awaited(project):
    """Return the endings, and the lines and events that something waits on."""
    items = [*project.lines, *project.events.values()]
    parts = [part for each in items for gate in each.gates for part, helps in gate.parts if helps]
    needed = {name for part in parts for name in (*part.facts, *part.variables)}
    names = {name for part in parts for name in part.items} | set(project.replies)
    for item in items:
        if item.ending or needed & {*(x.fact for x in item.grants), *(x.variable for x in item.effects.variables)}:
            names.add(item.id)
    return names


def plays(edge, names):
    return any(name in names for played, _ in edge.looks for name, _ in played)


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
    return None


def add_once(item, chance, project):
    if "text" in item and not item.get("once"):
        item["once"] = True
        return "add `once`"
    return None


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
    return None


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


def searched(folder):
    return Search(load_project(read_folder(folder)), MOST_STEPS).losses()


def played(folder, players=PLAYERS):
    project = load_project(read_folder(folder))
    runs = ((each, Player(project, each, seed).play()) for each in project.characters for seed in range(players))
    return {f"{name} as the {character}" for character, heard in runs for name in awaited(project) - heard}


def findings_in(folder):
    with chdir(folder):
        found = {(each["rule"], each["line_id"], ()) for each in Desk(folder).findings()}
    checks = check_story(Analysis(load_project(read_folder(folder)))).findings
    return found | {(x.problem.rule, x.found.item.id, x.found.lost) for x in checks if x.found.witness}


def trials(name, folder, chance, count):
    """Yield the verdict on each fault."""
    is_sample = name == "sample"
    story = REPOSITORY if is_sample else REPOSITORY / "tests/projects" / name
    copy_without_promises(story, folder)
    project, known = load_project(read_folder(folder)), findings_in(folder)
    lost = played(folder, 4 * PLAYERS) if is_sample else searched(folder)
    for _ in range(count):
        what = plant(copy_without_promises(story, folder), chance, project)
        verdict = "unjudged" if is_sample else "harmless"
        try:
            if more := (played(folder) if is_sample else searched(folder)) - lost:
                rules = sorted({each[0] for each in findings_in(folder) - known})
                verdict, what = "found" if rules else "missed", f"{what}; loses {sorted(more)} {rules}"
        except TooLargeError:
            verdict = "unjudged"
        print(f"{verdict:9}{name}, {what}", flush=True)
        yield verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", type=int, default=10, help="faults in each story")
    parser.add_argument("--stories", nargs="+", choices=STORIES)
    options = parser.parse_args()
    chance, total = random.Random(options.seed), Counter()
    with tempfile.TemporaryDirectory() as temporary:
        for name in options.stories or STORIES:
            counts = Counter(trials(name, Path(temporary) / "story", chance, options.each))
            print(f"{name}: {dict(counts)}", flush=True)
            total += counts
    harmful = total["found"] + total["missed"]
    print(f"Found {total['found']} of {harmful}; {total['harmless']} harmless, {total['unjudged']} unjudged.")
    return 0 if harmful and total["found"] >= TARGET * harmful else 1


if __name__ == "__main__":
    sys.exit(main())
