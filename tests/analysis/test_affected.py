"""`sr diff` proves only what a change can reach, and finds all that proving everything would."""

import copy
import random

import pytest
from helpers.project import facts, grants, line, needs, npc, thought

from settled_reach_cli.analysis.diff.affected import affected_lines
from settled_reach_cli.analysis.diff.compare import compare
from settled_reach_cli.analysis.verdicts import Verdicts
from settled_reach_cli.analysis.survey import Survey
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.loading.sources.disk import read_folder

TOPICS, NPCS, CHARACTERS = "abcde", ("ada", "bo", "cy"), ("hero", "rival")
FEATURES = ("raised", "options", "lies", "gossip", "triangles", "sight", "npc_knows", "event_triggers")
NESTING = ("played", "played", "unless", "any_of")


class Editor:
    """Writes a small crowded story, and changes one thing in it. Half have no step that the player does not choose."""

    def __init__(self, seed, nesting=None):
        self.rolls = random.Random(seed)
        self.features = {self.one(FEATURES), self.one(FEATURES)} if seed % 2 else set()
        self.features |= {nesting}

    def one(self, choices):
        return choices[int(self.rolls.random() * len(choices))]

    def maybe(self, chance, feature=None):
        return (feature is None or feature in self.features) and self.rolls.random() < chance

    def fact(self):
        return f"world.{self.one(TOPICS)}"

    def level(self):
        return {self.one(TOPICS): self.one(["suspects", "knows_of", "knows_details"])}

    def played(self):
        return {"played": self.one(["e", *(f"l{index}" for index in range(10))])}

    def gates_and_grants(self):
        gates = needs(**self.level()) if self.maybe(0.5) else {}
        if self.maybe(0.15):
            gates["relationship"] = {"target": self.one(NPCS), "state": self.one(["known", "friendly"])}
        if self.maybe(0.3, "sight"):
            gates["entities"] = {"entity": self.one(NPCS), "seen": True}
        if self.maybe(0.3, "npc_knows"):
            gates["npc_knows"] = {"npc": self.one(NPCS), "fact_id": self.fact()}
        if self.maybe(0.4, "played"):
            gates |= self.played()
        if self.maybe(0.3, "unless"):
            gates["unless"] = self.one([needs(**self.level()), self.played()])
        if self.maybe(0.3, "any_of"):
            gates["any_of"] = [needs(**self.level()), self.played()]
        given = {"grants": grants(**self.level())} if self.maybe(0.5) else {}
        return given | ({"prerequisites": gates} if gates else {})

    def line(self, name):
        more = self.gates_and_grants() | ({"once": True} if self.maybe(0.2) else {})
        if self.maybe(0.45):
            raised = self.one(["fact_learned", "level_upgrade", "new_entity", "observe_npc"])
            trigger = raised if self.maybe(0.7, "raised") else "time_idle"
            character = self.one(["hero", *CHARACTERS])
            return thought(name, trigger=trigger, priority=self.one([4, 5, 6]), character=character, **more)
        more |= self.one([{"npc": "ada"}, {"npc": "cy"}, {"role": "porter"}, {"role": "any"}])
        more["access"] = self.one([["public"], ["public"], ["peer"], ["peer", "insider", "authority"]])
        more["situation"] = self.one([["routine"], ["night_shift"], ["greeting"], ["greeting"]])
        if self.maybe(0.3, "lies") or self.maybe(0.3, "triangles"):
            more |= {"situation": ["confrontation"], "outcome": "deflect"}
        if self.maybe(0.4, "options"):
            more["speaker"] = "player"
        if self.maybe(0.2):
            more["character"] = self.one(CHARACTERS)
        written = line(name, **more)
        if "npc" in more:
            written.pop("role", None)
        return written

    def npc(self, name):
        more = {"knows": {self.fact(): "knows_of"}} if self.maybe(0.5, "gossip") else {}
        more |= {"secrets": [self.fact()]} if self.maybe(0.3, "lies") else {}
        return npc(name, **more) | {"role": self.one(["porter", "porter", "cook"])}

    def event(self, name):
        trigger = {"trigger": "time_idle"} if self.maybe(0.8, "event_triggers") else {}
        return {"id": name, **self.gates_and_grants(), **trigger}

    def catalog(self):
        catalog = facts(*TOPICS)
        if self.maybe(0.9, "lies"):
            catalog[0]["contradicts"] = [self.fact()]
        if self.maybe(0.3):
            self.one(catalog)["external"] = True
        return catalog

    def characters(self):
        return [{"id": name, "knows": {self.fact(): "knows_of"} if self.maybe(0.3) else {}} for name in CHARACTERS]

    def triangles(self):
        return [{"id": "t", "members": ["ada", "bo"], "threshold": 25}] if self.maybe(0.7, "triangles") else []

    def story(self):
        return {
            "facts": self.catalog(),
            "npcs": [self.npc(name) for name in NPCS],
            "characters": self.characters(),
            "lines": [self.line(f"l{index}") for index in range(10)],
            "events": [self.event("e")],
            "triangles": self.triangles(),
        }

    def changed(self, story):
        story = copy.deepcopy(story)
        lines = story["lines"]
        index = self.one(range(len(lines)))
        kind = self.one(["cut", "cut", "add", "add", "key", "key", "key", "rewrite", "events", "facts", "section"])
        if kind == "cut":
            del lines[index]
        elif kind == "add":
            lines.append(self.line(self.one(["new", "new", "new", "l0"])))
        elif kind == "rewrite":
            lines[index] = self.line(lines[index]["id"])
        elif kind == "key":
            key = self.one(["grants", "prerequisites", "once"])
            if not lines[index].pop(key, None):
                lines[index] |= self.gates_and_grants() if key != "once" else {"once": True}
        else:
            section = self.one(["npcs", "characters", "triangles"]) if kind == "section" else kind
            story[section] = self.story()[section]
        return story


def survey(desk, folder, story, engine="current"):
    desk.write(f"{folder}/content/story.yaml", story)
    desk.write(f"{folder}/sr.yaml", {"engine": engine})
    return Survey(load_project(read_folder(desk.root / folder)))


def found_by(before, after, prove_all):
    changes = compare(Verdicts(before), Verdicts(after), prove_all)
    verdicts = [
        (each.id, each.character, each.before, each.after) for each in changes.verdict_changes + changes.narrowed
    ]
    return verdicts, changes.gone_silent, changes.no_longer_silent, [each[:3] for each in changes.shortcuts.found]


@pytest.mark.parametrize(("seed", "nesting"), [*((seed, None) for seed in range(24)), *enumerate(sorted(NESTING * 3))])
def test_it_finds_what_proving_every_line_finds(desk, seed, nesting):
    editor = Editor(seed, nesting)
    story, engine = editor.story(), editor.one(["current", "current", "intended", "shipped"])
    before = survey(desk, "old", story, engine)
    for _ in range(6):
        after = survey(desk, "new", editor.changed(story), "intended" if editor.maybe(0.05) else engine)
        assert found_by(before, after, prove_all=False) == found_by(before, after, prove_all=True)


def test_a_change_reaches_what_it_opens_and_no_more(desk, story):
    side = survey(desk, "old", story)
    assert affected_lines(side, side, []) == set()
    assert affected_lines(side, side, ["chat"]) == {"chat"}
    assert affected_lines(side, side, ["lead"]) == {"lead", "idea"}


def test_a_thought_reaches_only_the_rivals_below_it(desk, story):
    story["lines"] += [thought("high", priority=9), thought("middle", priority=7)]
    side = survey(desk, "old", story)
    assert affected_lines(side, side, ["middle"]) == {"middle", "idea"}


def test_a_greeting_reaches_the_greetings_of_all_who_say_it(desk, story):
    story["npcs"].append(npc("bo") | {"role": "cook"})
    greetings = {"all": "any", "cooks": "cook", "adas": story["npcs"][0]["role"]}
    story["lines"] += [line(name, role=role, situation=["greeting"]) for name, role in greetings.items()]
    side = survey(desk, "old", story)
    assert affected_lines(side, side, ["cooks"]) >= {"cooks", "all"}
    assert affected_lines(side, side, ["chat"]) == {"chat"}


def test_a_grant_that_nothing_needs_can_wake_a_thought_on_learning(desk, story):
    story["lines"] = [line("chat"), thought("aha", trigger="fact_learned")]
    before = survey(desk, "old", story)
    story["lines"][0]["grants"] = grants(lead="knows_of")
    assert "aha" in affected_lines(before, survey(desk, "new", story), ["chat"])


def test_a_change_reaches_what_waits_for_it_to_play(desk, story):
    story["lines"] += [line("next", prerequisites={"played": "chat"}), line("last", prerequisites={"played": "next"})]
    side = survey(desk, "old", story)
    assert affected_lines(side, side, ["chat"]) == {"chat", "next", "last"}
    assert affected_lines(side, side, ["lead"]) == {"lead", "idea"}
