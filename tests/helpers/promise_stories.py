"""Seeded stories with promises, small enough that every state of the engine can be searched."""

import random

from helpers.project import facts, grants, line, needs, npc, thought

# Each story has facts, `played`, `unless`, `any_of`, `once` and thoughts, and two of these.
FEATURES = (
    *("relationship", "attributes", "entities", "seen", "npc_knows", "knows_that", "gossip"),
    *("secret", "lie", "triangle", "options", "external", "access", "characters"),
)
_CROWDED = {"gossip", "lie", "triangle", "options"}  # these multiply the states, so their stories have less else
_SMALL = [each for each in FEATURES if each not in _CROWDED]
LEVELS = ("suspects", "knows_of", "knows_details")
RELATIONSHIPS = ("known", "friendly", "person_of_interest", "hostile")
TIERS = ("public", "peer", "insider", "authority", "hostile")


def story_of(seed):
    return _Author(seed).story()


class _Author:
    def __init__(self, seed):
        self.rolls = random.Random(seed)
        self.features = {FEATURES[seed % len(FEATURES)], self.one(["relationship"] * 4 + _SMALL)}
        is_crowded = bool(self.features & _CROWDED)
        self.npcs = ["ada", "bo", "cy"][: 2 if is_crowded else self.one([2, 2, 3])]
        self.topics = "ab" if is_crowded else self.one(["ab", "ab", "ab", "abc"])
        self.names = [f"i{index}" for index in range(self.one([6, 7] if is_crowded else [6, 7, 8, 9]))]
        # Only these are `once`, or named by `played`.
        self.remembered = [self.one(self.names[:3]), self.one(self.names)][: 1 if is_crowded else 2]
        self.relationships = [self.one(RELATIONSHIPS), self.one(RELATIONSHIPS)]

    def one(self, choices):
        return choices[int(self.rolls.random() * len(choices))]

    def maybe(self, chance, *features):
        """Return True by chance, if the story has one of the features or none is named."""
        return (not features or not self.features.isdisjoint(features)) and self.rolls.random() < chance

    def fact(self):
        return f"world.{self.one(self.topics)}"

    def subject(self):
        return self.one(["ada"] * 5 + ["bo"])

    def simple_gate(self):
        who = self.subject()
        if self.maybe(0.35, "relationship", "secret", "lie"):
            return {"relationship": {"target": who, "state": self.one(self.relationships)}}
        if self.maybe(0.4, "attributes"):
            key = self.one(["role", "role", "faction"])  # only the first is ever written
            return {"entity_attributes": [{"entity": "ada", "key": key, "value": self.one(["spy", "spy", "boss"])}]}
        if self.maybe(0.2, "lie"):
            return {"entity_attributes": [{"entity": who, "key": "contradiction_flagged", "value": "a"}]}
        if self.maybe(0.35, "entities"):
            return {"entities": [{"entity": "ada", "min_confidence": self.one([*LEVELS, "direct"])}]}
        if self.maybe(0.35, "seen"):
            return {"entities": [{"entity": "ada", "seen": True}]}
        if self.maybe(0.35, "npc_knows"):
            return {"npc_knows": [{"npc": "ada", "fact_id": self.fact(), "min_confidence": self.one(LEVELS[:2])}]}
        if self.maybe(0.35, "knows_that"):
            return {"knows_that": [{"npc": "ada", "fact_id": self.fact()}]}
        if self.maybe(0.35):
            return {"played": [self.one(self.remembered)]}
        return needs(**{self.one(self.topics): self.one(["suspects", "suspects", "knows_of", *LEVELS])})

    def block(self, negated=0.25):
        found = self.simple_gate()
        if self.maybe(negated):
            return {"unless": self.block(0.1)} | (self.simple_gate() if self.maybe(0.3) else {})
        if self.maybe(0.15):
            return {"any_of": [found, self.block()]}
        return found | (self.simple_gate() if self.maybe(0.2) else {})

    def effects(self):
        if self.maybe(0.25, "relationship", "access") or self.maybe(0.15, "gossip"):
            return {"relationship": [{"target": self.subject(), "state": self.one(self.relationships)}]}
        if self.maybe(0.25, "attributes"):
            return {"entity_attributes": [{"entity": "ada", "key": "role", "value": self.one(["spy", "spy", "boss"])}]}
        if self.maybe(0.2, "triangle"):
            return {"pressure": [{"triangle": "pair", "cause": "external"}]}
        return {}

    def consequences(self, index):
        """The first items grant a fact each, and are seldom gated, so that most stories get going."""
        is_early = index < len(self.topics)
        more = {}
        if self.maybe(0.15 + 0.3 * index if is_early else 0.8):
            more["prerequisites"] = self.block(0.35)
        if is_early or self.maybe(0.3):
            topic = self.topics[index] if is_early else self.one(self.topics)
            levels = LEVELS[:2] if "lie" in self.features else [*LEVELS[1:], *LEVELS]
            more["grants"] = grants(**{topic: self.one(levels)})
        if effects := self.effects():
            more["effects"] = effects
        return more

    def line(self, name, more):
        if name in self.remembered and self.maybe(0.7 if "grants" in more else 0.4):
            more["once"] = True
        if self.maybe(0.2, "characters"):
            more["character"] = self.one(["hero", "rival"])
        if self.maybe(0.3):
            trigger = self.one(
                ["time_idle", "time_idle", "fact_learned", "fact_learned", "level_upgrade", "observe_npc"]
            )
            return thought(name, trigger=trigger, priority=self.one([5, 5, 7]), **more)
        more["access"] = (
            [self.one(TIERS)] if self.maybe(0.5, "access") else self.one([["public"], ["public", "hostile"]])
        )
        if self.maybe(0.3, "secret", "lie", "triangle") and name not in self.names[:2]:
            more |= {"situation": ["confrontation"], "outcome": "confess"}
        elif self.maybe(0.4, "options"):
            more["speaker"] = "player"
        written = line(name, **more)
        if self.maybe(0.75):
            del written["role"]
            written["npc"] = self.one(["ada", *self.npcs])
        return written

    def promise(self, index, kind):
        if kind == "can_always" and self.maybe(0.5):
            top = needs(**{self.one(self.topics): self.one(LEVELS[1:])})
            return {
                "id": f"p{index}",
                "can_always": self.one([{"played": self.remembered[-1]}, top | self.simple_gate()]),
            }
        if kind == "can_always":
            return {"id": f"p{index}", "can_always": self.block(0.05)}
        never = [self.one(self.names[2:]), *([self.one(self.names)] if self.maybe(0.15) else [])]
        return {"id": f"p{index}", "never": list(dict.fromkeys(never)), kind: self.block(0.1)}

    def fitting_promise(self, index, items):
        """Return one that a writer might make of this story: that a gate of an item, or of its source, does its job."""
        gated = [each for each in items if "prerequisites" in each]
        if not gated:
            return self.promise(index, "before")
        item = self.one(gated)
        block = item["prerequisites"]
        if "unless" in block:
            return {"id": f"p{index}", "never": item["id"], "after": block["unless"]}
        return {"id": f"p{index}", "never": self.one([item, *gated])["id"], "before": block}

    def story(self):
        lines, events = [], []
        for index, name in enumerate(self.names):
            more = self.consequences(index)
            if self.maybe(0.2) or (index == 1 and "lie" in self.features):
                events.append({"id": name, **more, **({"trigger": "time_idle"} if self.maybe(0.2) else {})})
            else:
                lines.append(self.line(name, more))
        catalog = facts(*self.topics)
        if "lie" in self.features:
            catalog[0]["contradicts"] = ["world.b"]
        if "external" in self.features:
            self.one(catalog)["external"] = True
        npcs = [npc(name, tolerance="low") for name in self.npcs]
        if "secret" in self.features:
            npcs[0]["secrets"] = [self.fact()]
        if "lie" in self.features:  # so that only Ada can be blamed for repeating it
            npcs[1]["secrets"] = ["world.a", "world.b"]
        if "gossip" in self.features:
            self.one(npcs)["knows"] = {self.fact(): self.one(LEVELS)}
        characters = [{"id": "hero"}]
        if "characters" in self.features:
            start = {"knows": {self.fact(): self.one(LEVELS)}, "relationships": {"ada": self.one(self.relationships)}}
            characters.append({"id": "rival", **start})
        promises = [self.promise(index, kind) for index, kind in enumerate(("can_always", "before", "after"))]
        story = {"facts": catalog, "npcs": npcs, "characters": characters, "events": events, "lines": lines}
        story["promises"] = [*promises, self.fitting_promise(3, [*lines, *events])]
        if "triangle" in self.features:
            story["triangles"] = [{"id": "pair", "members": ["ada", "bo"], "threshold": 25}]
        return {section: items for section, items in story.items() if items}
