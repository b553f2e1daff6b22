"""Small random projects with several NPCs and two characters, in which gossip and lies decide what can play."""

import json
import random

from helpers.project import facts, grants, line, needs, npc, thought

from settled_reach_cli.engine.step import RAISED
from settled_reach_cli.model.vocabulary import Relationship

PLOTS = ("lies", "reflexes", "fading")
FEATURES = (
    *("relationships", "places", "attributes", "trust", "sight", "npc_knows", "knows_that"),
    *("replies", "triangles", "options", "greetings", "once"),
)
LEVELS = ("suspects", "knows_of", "knows_of", "knows_details")
CHARACTERS = ("hero", "rival")
OUTCOMES = {"low": "confess", "medium": "deflect", "high": "deny"}


class EnsembleAuthor:
    """Each story has one plot and uses two features heavily, which keeps its states few."""

    def __init__(self, seed):
        self.rolls = random.Random(seed)
        self.plot = self.one(PLOTS)
        self.features = {self.one(FEATURES) for _ in range(2)}
        self.topics = "abcd"[: self.one([3, 3, 3, 4])]
        self.names = ("ann", "bob", "cy")[: self.one([2, 2, 2, 3])]
        self.npcs = [self.npc(name) for name in self.names]

    def one(self, choices):
        return choices[int(self.rolls.random() * len(choices))]

    def maybe(self, chance, feature=None):
        return (feature is None or feature in self.features) and self.rolls.random() < chance

    def fact(self):
        return f"world.{self.one(self.topics)}"

    def subject(self):
        """Return an NPC for a gate or an effect. Most are about the same one, so that they get in each other's way."""
        return self.one([*self.names, "bob", "bob", "bob"])

    def levels(self, chance):
        return {self.one(self.topics): self.level() for odds in (chance, chance / 3) if self.maybe(odds)}

    def level(self):
        return self.one(LEVELS if self.maybe(0.5) else LEVELS[:3])

    def npc(self, name):
        entry = npc(name, role=self.one(["pilot", "pilot", "cook"]), tolerance=self.one(list(OUTCOMES)))
        if name == "ann" and self.maybe(0.8):
            entry["knows"] = {"world.a": self.one(LEVELS)}
        elif self.maybe(0.15):
            entry["knows"] = {self.fact(): self.one(LEVELS)}
        if self.maybe(0.6, "replies") or self.maybe(0.2):
            entry["secrets"] = [self.fact()]
        if self.maybe(0.3):
            entry["relationships"] = {self.one([each for each in self.names if each != name]): self.relationship()}
        if self.maybe(0.6, "places"):
            entry["locations"] = self.one([["dock"], ["bar"], ["dock", "bar"]])
        return entry

    def relationship(self):
        return str(self.one(list(Relationship)))

    def gates(self):
        gates = needs(**wanted) if (wanted := self.levels(0.5)) else {}
        if self.maybe(0.4, "relationships"):
            gates["relationship"] = {"target": self.subject(), "state": self.relationship()}
        if self.maybe(0.4, "attributes"):
            gates["entity_attributes"] = self.attribute()
        if self.maybe(0.4, "sight"):
            how = self.one([{"seen": True}, {"min_confidence": "direct"}, {"min_confidence": self.one(LEVELS)}])
            gates["entities"] = {"entity": self.subject(), **how}
        if self.maybe(0.4, "npc_knows"):
            gates["npc_knows"] = {"npc": self.subject(), "fact_id": self.fact(), "min_confidence": self.one(LEVELS)}
        if self.maybe(0.4, "knows_that"):
            gates["knows_that"] = {"npc": self.subject(), "fact_id": "world.a"}
        return gates

    def attribute(self):
        key, value = self.one([("behavior_flags", "jumpy"), ("contradiction_flagged", "a")])
        return {"entity": self.subject(), "key": key, "value": value}

    def effects(self):
        effects = {}
        if self.maybe(0.3, "relationships"):
            effects["relationship"] = {"target": self.subject(), "state": self.relationship()}
        if self.maybe(0.3, "attributes"):
            effects["entity_attributes"] = self.attribute()
        if self.maybe(0.3, "sight") or self.maybe(0.2, "trust"):
            effects["entities"] = {"entity": self.subject(), "confidence": self.one(LEVELS)}
        if self.maybe(0.3, "triangles"):
            effects["pressure"] = {"triangle": "t", "cause": self.one(["observed", "external"])}
        if self.maybe(0.05):
            effects["mood"] = {"target": self.subject(), "mood": "suspicious"}
        return effects

    def extras(self, giving=0.3):
        parts = {"prerequisites": self.gates(), "grants": grants(**self.levels(giving)), "effects": self.effects()}
        return {key: value for key, value in parts.items() if value}

    def shared(self, giving=0.3):
        more = self.extras(giving)
        if self.maybe(0.3, "once") or self.maybe(0.04):
            more["once"] = True
        if self.maybe(0.4, "places"):
            more["location"] = self.one(["dock", "bar"])
        return more

    def dialogue(self, name):
        more, speaker = self.shared(), self.one(self.npcs)
        if self.maybe(0.15):
            more["character"] = self.one(CHARACTERS)
        if self.features & {"relationships", "trust", "greetings"}:
            more["access"] = [self.one(["public", "public", "public", "peer", "insider", "authority", "hostile"])]
        if self.maybe(0.3, "places") or self.maybe(0.3, "relationships"):
            more["situation"] = [self.one(["night_shift", "investigation", "arrival"])]
        if self.maybe(0.6, "greetings"):
            more["situation"] = ["greeting"]
        if self.maybe(0.5, "trust"):
            more["trust"] = self.one(["real", "secret"])
        if self.maybe(0.5, "replies") or self.maybe(0.4, "triangles"):
            more["situation"] = ["confrontation"]
            if self.maybe(0.8):
                more["outcome"] = OUTCOMES[speaker["tolerance"]]
        if self.maybe(0.4, "options"):
            more["speaker"] = "player"
        if self.maybe(0.5):
            return self.said_by(speaker, name, **more)
        return line(name, role=self.one([speaker["role"], speaker["role"], "any"]), **more)

    def said_by(self, who, name, **more):
        written = line(name, npc=who["id"], **more)
        del written["role"]
        return written

    def thought(self, name):
        reflex = self.maybe(0.6 if self.plot == "reflexes" else 0.2)
        trigger = self.one([*RAISED, "fact_learned", "enter_location", "post_conversation"]) if reflex else "time_idle"
        more = self.shared(0.5 if reflex else 0.25)
        if not reflex and "prerequisites" not in more:  # an ungated one would plainly kill all below it
            more["prerequisites"] = needs(**{self.one(self.topics): self.level()})
        if reflex and self.maybe(0.2):
            more["npc"] = self.subject()
        character = "rival" if self.maybe(0.15) else "hero"
        return thought(name, trigger=trigger, priority=self.one([5, 6, 7, 7, 8, 8]), character=character, **more)

    def event(self, name):
        event = {"id": name, "source": self.one(["observation", "evidence", "inference"]), **self.extras(0.8)}
        if self.maybe(0.3):
            event["trigger"] = self.one([*RAISED, "time_idle"])
        if self.maybe(0.2):
            event["characters"] = [self.one(CHARACTERS)]
        return event

    def plot_lines(self):
        """Return lines that can play only by a roundabout way, if the rest of the story leaves one open."""
        level = self.one(LEVELS)
        if self.plot == "lies":  # Bob is caught in a lie only if he can come to repeat it
            bob = self.npcs[1]
            reply = {"situation": ["confrontation"], "outcome": OUTCOMES[bob["tolerance"]]}
            return [
                self.said_by(bob, "reply", grants=grants(c=level), **reply),
                thought("motive", priority=self.one([7, 8]), prerequisites=needs(c=level)),
            ]
        rivals = [
            thought("wonders", priority=7, prerequisites=needs(a=self.one(LEVELS[:3]))),
            thought("knows", priority=8, prerequisites=needs(b=level)),
        ]
        if self.plot == "fading":  # both facts come at once, so one must fade or come by another way
            return [*rivals, line("both", role="any", grants=grants(a=self.one(LEVELS), b=level))]
        shield = self.one(["overhear", "overhear", "new_entity", "observe_conversation", "level_upgrade"])
        return [  # learning one fact brings the other, unless another thought takes the step
            *rivals,
            self.said_by(self.npcs[0], "rumour", grants=grants(a="knows_of")),
            thought("leap", trigger="fact_learned", priority=8, grants=grants(b=level)),
            thought("aside", trigger=shield, priority=7),
        ]

    def story(self):
        catalog, lines = facts(*self.topics), self.plot_lines()
        events = [self.event(f"e{index}") for index in range(self.one([0, 0, 1, 2]))]
        if self.plot == "lies" or self.maybe(0.3, "replies"):
            catalog[0]["contradicts"] = ["world.b"]
            events.append({"id": "truth", "source": "observation", "grants": grants(b="knows_of")})
        talkative = 0.65 if self.features & {"greetings", "options", "replies", "triangles", "trust"} else 0.35
        for index in range(len(lines), self.one(range(8, 13))):
            lines.append((self.dialogue if self.maybe(talkative) else self.thought)(f"l{index}"))
        if self.maybe(0.1):
            self.one(catalog)["external"] = True
        triangle = {"id": "t", "members": list(self.names[-2:]), "facts": [self.fact()]}
        return {
            "facts": catalog,
            "npcs": self.npcs,
            "characters": [self.character(name, chance) for name, chance in zip(CHARACTERS, (0.1, 0.6), strict=True)],
            "lines": lines,
            "events": events,
            "triangles": [{**triangle, "threshold": self.one([10, 25])}] if "triangles" in self.features else [],
        }

    def character(self, name, chance):
        entry = {"id": name, "knows": {f"world.{topic}": level for topic, level in self.levels(chance).items()}}
        if self.maybe(0.2):
            entry["relationships"] = {self.subject(): self.relationship()}
        return entry


class TangledAuthor(EnsembleAuthor):
    """No plot, but many features at once, and a ladder of rival thoughts that unasked ones disturb."""

    def __init__(self, seed):
        super().__init__(seed)
        self.features |= {self.one(FEATURES) for _ in range(3)}
        self.topics = "abcd"

    def plot_lines(self):
        ladder = [
            thought(f"t{rung}", priority=5 + rung, **{**self.shared(0.5), "prerequisites": needs(**self.levels(1))})
            for rung in range(4)
        ]
        triggers = ("fact_learned", self.one(RAISED))
        return [*ladder, *(thought(f"b{n}", trigger=each, **self.shared(0.7)) for n, each in enumerate(triggers))]


class RetiringAuthor(EnsembleAuthor):
    """Lines and events that wait for others to play, that have several ways in, and that an `unless` closes."""

    def __init__(self, seed):
        super().__init__(seed)
        self.topics = "abc"
        self.npcs = json.loads(json.dumps(self.npcs).replace("world.d", "world.c"))
        self.named = []  # a few, since each doubles the states

    def block(self, depth=0):
        """Return a block of one gate, or now and then of several."""
        kinds = ["facts", "facts", "played", "played", "other", "other", *([] if depth else ["unless", "any_of"])]
        block = {}
        for kind in [self.one(kinds) for _ in range(self.one([1, 1, 1, 2]))]:
            if kind == "played":
                block["played"] = [self.one(self.named)]
            elif kind == "unless":
                block["unless"] = self.block(depth + 1)
            elif kind == "any_of":
                block["any_of"] = [self.block(depth + 1), self.block(depth + 1)]
            else:
                block |= (kind == "other" and self.gates()) or needs(**{self.one(self.topics): self.level()})
        return block

    def story(self):
        story = super().story()
        items = [*story["lines"], *story["events"]]
        self.named = [self.one(items)["id"] for _ in range(self.one([1, 2, 2, 3]))]
        for item in items:
            gates = {}
            if self.maybe(0.15):
                gates["played"] = [self.one(self.named)]
            if self.maybe(0.15):
                gates["any_of"] = [self.block(), self.block()]
            if item["id"] in self.named and self.maybe(0.3):
                gates["unless"] = {"played": item["id"]}
            elif self.maybe(0.35):
                gates["unless"] = self.block() if self.maybe(0.8) else [self.block(), self.block()]
            if gates:
                item["prerequisites"] = {**item.get("prerequisites", {}), **gates}
        return story


class TangledRetiringAuthor(RetiringAuthor, TangledAuthor):
    """The same gates, on the ladder of rival thoughts."""


AUTHORS = (EnsembleAuthor, TangledAuthor, RetiringAuthor, TangledRetiringAuthor)


def story_of(seed):
    """Return a story by each author in turn."""
    return AUTHORS[seed % len(AUTHORS)](seed).story()
