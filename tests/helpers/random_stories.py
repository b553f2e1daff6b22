"""Small random projects, and every line that an exhaustive search of the engine's states can play in them.

The search shares no code with the proofs: it tries each action in each world that `set` can make.
"""

import json
import random
from itertools import product

from helpers.project import HERO, facts, grants, line, needs, npc, thought

from settled_reach_cli.engine import actions, encounters
from settled_reach_cli.engine.actions import StepError
from settled_reach_cli.engine.encounters import grounds
from settled_reach_cli.engine.selection import Cue, dialogue_odds, monologue_odds, options
from settled_reach_cli.engine.step import start, step
from settled_reach_cli.model.vocabulary import Level, Phase, Relationship

FEATURES = (
    "relationships",
    "places",
    "attributes",
    "trust",
    "confrontation",
    "options",
    "reflexes",
    "greetings",
    "sight",
    "gossip",
)
LEVELS = ("suspects", "knows_of", "knows_details")
TOPICS = ("a", "b", "c")


class Author:
    """Each story uses a few features heavily, which keeps its states few and its lines in each other's way."""

    def __init__(self, seed):
        self.rolls = random.Random(seed)
        self.features = {self.one(FEATURES) for _ in range(3)}

    def one(self, choices):
        return choices[int(self.rolls.random() * len(choices))]

    def maybe(self, chance, feature=None):
        return (feature is None or feature in self.features) and self.rolls.random() < chance

    def levels(self, chance):
        return {self.one(TOPICS): self.one(LEVELS) for _ in range(2) if self.maybe(chance)}

    def extras(self):
        gates = needs(**wanted) if (wanted := self.levels(0.4)) else {}
        if self.maybe(0.5, "relationships") or self.maybe(0.4, "greetings"):
            gates["relationship"] = {"target": "ada", "state": self.one([*Relationship, "friendly", "known"])}
        if self.maybe(0.4, "attributes"):
            gates["entity_attributes"] = {"entity": "ada", "key": "behavior_flags", "value": "jumpy"}
        if self.maybe(0.4, "sight"):
            gates["entities"] = {
                "entity": "ada",
                **self.one([{"seen": True}, {"min_confidence": "direct"}, {"min_confidence": "knows_details"}]),
            }
        given = self.levels(0.35)
        return {**({"prerequisites": gates} if gates else {}), **({"grants": grants(**given)} if given else {})}

    def shared(self):
        more = self.extras()
        if self.maybe(0.25):
            more["once"] = True
        if self.maybe(0.4, "places"):
            more["location"] = self.one(["dock", "bar"])
        if self.maybe(0.3, "relationships"):
            more["effects"] = {"relationship": {"target": "ada", "state": self.one(list(Relationship))}}
        return more

    def dialogue(self, name):
        more = self.shared()
        more["access"] = self.one([["public"], ["public"], ["peer"], ["insider"], ["authority"], ["hostile"]])
        more["situation"] = self.one([["routine"], ["routine"], ["night_shift"], ["investigation"]])
        if self.maybe(0.7, "greetings"):
            more["situation"] = self.one([["greeting"], ["greeting"], ["greeting", "investigation"]])
        if self.maybe(0.5, "trust"):
            more["trust"] = self.one(["real", "secret"])
        if self.maybe(0.5, "confrontation"):
            more |= {
                "situation": ["confrontation"],
                **({"outcome": self.one(["deflect", "deflect", "deny"])} if self.maybe(0.8) else {}),
            }
        if self.maybe(0.4, "options"):
            more["speaker"] = "player"
        return line(name, **more)

    def thought(self, name):
        reflex = self.one(["fact_learned", "fact_learned", "level_upgrade", "new_entity", "observe_npc"])
        trigger = reflex if self.maybe(0.5, "reflexes") else "time_idle"
        return thought(name, trigger=trigger, priority=self.one([4, 5, 6]), **self.shared())

    def story(self):
        catalog = facts(*TOPICS)
        ada = npc("ada", **({"locations": self.one([["dock"], ["dock", "bar"]])} if self.maybe(0.7, "places") else {}))
        if self.maybe(0.6, "confrontation"):
            catalog[0]["contradicts"] = ["world.b"]
        if self.maybe(0.4, "confrontation"):
            ada["secrets"] = ["world.c"]
        if self.maybe(1, "gossip"):
            ada["knows"] = {f"world.{self.one(TOPICS)}": self.one(LEVELS)}
        if self.maybe(0.1):
            catalog[1]["external"] = True
        talkative = 0.7 if self.features & {"greetings", "options", "confrontation"} else 0.35
        return {
            "facts": catalog,
            "npcs": [ada],
            "characters": [
                {**HERO[0], "knows": {f"world.{topic}": level for topic, level in self.levels(0.12).items()}}
            ],
            "lines": [(self.dialogue if self.maybe(talkative) else self.thought)(f"l{index}") for index in range(7)],
            "events": [{"id": f"e{index}", **self.extras()} for index in range(self.one([0, 1, 2]))],
            "triangles": [{"id": "t", "members": ["ada"], "threshold": 25}]
            if self.maybe(0.25, "confrontation")
            else [],
        }


def _worlds(story):
    """Every value of each thing that the game may set and that the story mentions."""
    text = json.dumps(story)

    def values(word, *choices):
        return choices if any(each in text for each in word.split()) else choices[:1]

    levels = (
        Level.NONE,
        *values("new_entity", Level.NONE, Level.SUSPECTS),
        *values('"trust" "entities" level_upgrade', Level.NONE, Level.KNOWS_OF, Level.KNOWS_DETAILS),
        *values('"entities"', Level.NONE, Level.DIRECT),
    )
    return [
        actions.Set(
            phase,
            place,
            frozenset(world),
            {"npc:ada": state},
            {},
            {"npc:ada": level},
            {"npc:ada": {"behavior_flags": frozenset(flags)}},
        )
        for phase, place, world, state, level, flags in product(
            values("night_shift", Phase.MORNING, Phase.NIGHT),
            values('"location', "nowhere", "dock", "bar"),
            values("confrontation", (), ["confrontation"]),
            Relationship,
            dict.fromkeys(levels),
            values("jumpy", (), ["jumpy"]),
        )
    ]


def _actions(state):
    project = state.project
    ada = project.npcs["npc:ada"]
    there = encounters.approached(state, ada)
    yield from (
        actions.Talk(ada, say=each) for each in dialogue_odds(encounters.opening_moment(there, ada)).lines or [None]
    )
    yield from (actions.Ask(ada, say=each) for each in dialogue_odds(encounters.follow_up_moment(there, ada)).lines)
    if grounds(state, ada):
        yield from (
            actions.Confront(ada, say=each)
            for each in dialogue_odds(encounters.confronted_moment(there, ada)).lines or [None]
        )
    if state.encounter:
        yield from map(actions.Choose, options(encounters.options_moment(state)))
    yield from map(actions.Happen, project.events.values())
    for kind, trigger in project.pools:
        if kind == "trigger":
            yield from (actions.Trigger(trigger, say=each) for each in monologue_odds(state, Cue(trigger)).lines)
    for fact in project.facts.values():
        if fact.external or not project.granted_by:
            yield from (
                actions.Learn(fact.id, level) for level in (Level.SUSPECTS, Level.KNOWS_OF, Level.KNOWS_DETAILS)
            )
    yield from (actions.Tell(ada.id, "player", fact) for fact in ada.knows if fact not in ada.secrets)
    yield from (actions.Press(each, "external") for each in project.triangles)
    yield actions.Observe(ada)
    yield actions.Wait(1)


def _outcomes(state, action):
    try:
        after, happened = step(state, action)
    except StepError:
        return
    yield after, happened
    for played in (
        each.line for each in happened if each.kind == "thought" and not isinstance(action, actions.Trigger)
    ):
        for tied in state.project.thoughts_on(played.when.trigger):
            try:
                yield step(state, action, tied)
            except StepError:
                continue


def playable(project, story, profile):
    text, worlds = json.dumps(story), _worlds(story)

    def core(state):
        known = state.mind().facts
        return (
            tuple(state.fact_level(fact) for fact in project.facts),
            tuple(frozenset(known[fact].sources) if fact in known else None for fact in project.contradictions),
            frozenset(state.spent),
            min(25, state.pressure("t")),
            '"entities"' in text and state.has_seen("npc:ada"),
            '"player"' in text and state.encounter and (state.encounter, state.location),
        )

    first = start(project, profile=profile)
    queue, seen, played = [first], {core(first)}, set()
    while queue and len(played) < len(project.lines):
        state = queue.pop()
        for world in worlds:
            scene, _ = step(state, world)
            for after, happened in [
                (scene, []),
                *(each for action in _actions(scene) for each in _outcomes(scene, action)),
            ]:
                played.update(each.line.id for each in happened if each.line)
                if (key := core(after)) not in seen:
                    seen.add(key)
                    queue.append(after)
    return played
