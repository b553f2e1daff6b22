"""Seeded stories with replies, variables, time, presence, priority and weight, small enough to search whole."""

import random

from helpers.project import GAME

TRIGGERS = ["observe_anomaly", "fact_learned", "enter_location", "time_idle"]
FACT = "world.clue"
GREETS = {"shipped": True, "greeting": True, "greeting_first": True}


class TimedAuthor:
    """Each story has a question with replies, a variable and an automatic event. The rest is left to chance."""

    def __init__(self, seed):
        self.rolls = random.Random(seed)
        self.setting = self.one(["place", "place", "friend", "credits", "greeting", "two", "none", "none"])
        self.has = {self.setting, *([self.one(["place", "friend", "credits"])] if self.may(0.15) else [])}
        self.npcs = ["ada", "bo"] if "two" in self.has and "friend" not in self.has else ["ada"]
        self.said = ["first", "second"]
        self.replies = ["yes", "no"]
        self.thoughts = ["idea", "doubt"][: self.one([0, 1, 1, 2])]
        self.events = ["alarm", self.one(["bell", "visit"])]
        self.names = [*self.said, "ask", *self.replies, "press", *self.thoughts, *self.events]
        self.timed, self.trigger = self.one(self.names), self.one(TRIGGERS)
        self.counts = self.may(0.6)

    def may(self, chance):
        return self.rolls.random() < chance

    def one(self, choices):
        return choices[int(self.rolls.random() * len(choices))]

    def test(self):
        if self.counts:
            return {"variable": "count", self.one(["at_least", "at_most", "is"]): self.one([0, 1, 1, 2])}
        return {"variable": "count", "is": self.one(["shut", "open", ["open", "jammed"]])}

    def gate(self):
        kind = self.one(["played", "played", "variables", "variables", "since", "facts", *sorted(self.has)])
        if kind == "played":
            return {"played": [self.one(self.names)]}
        if kind == "since":
            window = self.one(
                [{"at_least": 1}, {"at_least": 2}, {"under": 1}, {"under": 2}, {"at_least": 1, "under": 2}]
            )
            return {"since": [{"played": self.timed, **window}]}
        if kind == "facts":
            return {"facts": [{"fact_id": FACT, "min_confidence": self.one(["suspects", "suspects", "knows_of"])}]}
        if kind == "friend":
            return {"relationship": {"target": "npc:ada", "state": self.one(["friendly", "hostile"])}}
        if kind == "credits":
            return {"variables": [{"variable": "credits", self.one(["at_least", "at_most"]): 500}]}
        return {"variables": [self.test()]}

    def block(self):
        gate = self.one([self.gate] * 5 + [lambda: {"any_of": [self.gate(), self.gate()]}])()
        if self.may(0.3):
            return {"unless": [gate]}
        return gate | ({"unless": [self.gate()]} if self.may(0.2) else self.gate() if self.may(0.15) else {})

    def effects(self):
        kind = self.one(["count", "count", *sorted(self.has)])
        if kind == "friend":
            return {"relationship": [{"target": "npc:ada", "state": self.one(["friendly", "hostile"])}]}
        if kind == "credits":
            return {"variables": [{"variable": "credits", self.one(["add", "set"]): 500}]}
        change = self.one([{"add": 1}, {"add": 1}, {"add": -1}, {"set": 0}]) if self.counts else None
        return {"variables": [{"variable": "count", **(change or {"set": self.one(["shut", "open", "jammed"])})}]}

    def item(self, name, gated=0.4, **keys):
        data = {"id": name, **keys}
        data |= {"prerequisites": self.block()} if self.may(gated) else {}
        data |= {"effects": self.effects()} if self.may(0.4) else {}
        data |= {"grants": [{"fact_id": FACT, "confidence": "knows_of"}]} if self.may(0.15) else {}
        data |= {"cooldown": self.one([1, 2])} if self.may(0.4 if name == self.timed else 0.03) else {}
        return data | ({"location": "dock"} if "place" in self.has and self.may(0.35) else {})

    def line(self, name, **keys):
        data = self.item(name, text=f"The {name}.", **keys) | ({"once": True} if self.may(0.25) else {})
        if "speaker" not in keys:
            data |= {"priority": self.one([4, 6])} if self.may(0.35) else {}
            data |= {"weight": 3} if self.may(0.2) else {}
        return data

    def spoken(self, name, **keys):
        if "replies_to" not in keys or self.may(0.2):
            access = self.one([["public"], ["insider"], ["public", "hostile"]]) if "friend" in self.has else ["public"]
            greets = self.setting == "greeting"
            situation = self.one([["routine"], ["greeting"], ["confrontation", "routine"]]) if greets else ["routine"]
            keys |= {"access": access, "situation": situation}
        npcs = self.npcs if name in self.said else self.npcs[:1]  # a reply from another talk is an error
        is_shared = not self.may(0.4) or (name == "press" and len(self.npcs) > 1)
        whose = {"role": "clerk"} if is_shared else {"npc": f"npc:{self.one(npcs)}"}
        return self.line(name, **whose, **keys)

    def npc(self, name):
        data = {"id": f"npc:{name}", "name": name.title(), "role": "clerk"}
        data |= {"locations": ["dock"]} if "place" in self.has and self.may(0.5) else {}
        data |= {"knows": {FACT: "knows_of"}} if self.may(0.12) else {}
        away = {"unless": [self.gate()]} if self.may(0.8) else self.block()
        return data | ({"prerequisites": away} if self.may(0.45) else {})

    def event(self, name):
        is_automatic = name != "visit"
        keys = {"automatic": True} if is_automatic else {}
        keys |= {"trigger": self.trigger} if self.may(0.5) else {}
        return self.item(name, 0.9 if is_automatic else 0.4, **keys)

    def promise(self, kind):
        if kind == "can_always":
            return {"id": kind, kind: {"played": [self.one(self.names)]} if self.may(0.6) else self.block()}
        return {"id": kind, "never": self.one(self.names), kind: self.block()}

    def story(self):
        count = {"range": [0, 2]} if self.counts else {"states": ["shut", "open", "jammed"]}
        lines = [
            *map(self.spoken, self.said),
            self.spoken("ask", speaker="player"),
            self.spoken("yes", replies_to="ask"),
            self.spoken("no", replies_to=self.one(["ask", "press", ["ask", "press"]])),
            self.spoken("press", speaker="player", replies_to=self.one(["yes", "first", ["no", "second"]])),
            *(self.line(name, character="hero", trigger=self.trigger) for name in self.thoughts),
        ]
        return {
            "characters": [{"id": "hero"}],
            "facts": [{"id": FACT, "description": "A clue."}],
            "variables": [{"id": "count", **count}, {"id": "credits", "range": [0, 9999], "external": True}],
            "npcs": list(map(self.npc, self.npcs)),
            "events": [*map(self.event, self.events), self.source()],
            "lines": lines,
            "promises": list(map(self.promise, ("can_always", "before", "after"))),
        }

    def source(self):
        """With no grant at all, game code would be taken to grant the fact."""
        never = {"played": ["source"]}
        return {"id": "source", "prerequisites": never, "grants": [{"fact_id": FACT}]}

    def settings(self):
        return {"game": GAME} | ({"engine": GREETS} if self.setting == "greeting" else {})


def story_with_later_forms(seed):
    """Return the same story, with promises that use a `never` block, `by` and `until` in place of its own."""
    author = TimedAuthor(seed)
    story = author.story() | {"settings": author.settings()}
    goal, *_ = story["promises"]

    def block():
        return {"played": [author.one(author.names)]} if author.may(0.5) else author.block()

    def said(**when):
        return {"never": author.one([*author.said, *author.replies]), "by": author.one(author.npcs), **when}

    forms = [{"never": block()}, said()]
    for key in ("before", "after"):
        forms += [{"never": block(), key: block()}, said(**{key: block()})]
    forms += [{"can_always": each, "until": block()} for each in (goal["can_always"], block(), block()) for _ in "ab"]
    return story | {"promises": [{"id": f"p{index}", **each} for index, each in enumerate(forms)]}


def story_of(seed):
    """Return the story, with its sr.yaml under `settings`."""
    author = TimedAuthor(seed)
    return author.story() | {"settings": author.settings()}
