"""Stories of a few lines, in which any key may turn up. Most are small enough to search to the end."""

from helpers.ensemble_stories import FEATURES, RetiringAuthor
from helpers.project import facts


class SmallAuthor(RetiringAuthor):
    def __init__(self, seed, size=5, features=3, has_company=True):
        super().__init__(seed)
        self.features = {self.one(FEATURES) for _ in range(features)}
        self.size, self.topics, self.names = size, "ab", ("ann", "bob")
        self.npcs = [self.npc(name) for name in self.names]
        if not has_company:
            self.names, self.npcs = ("bob",), [{**self.one(self.npcs), "id": "npc:bob", "name": "Bob"}]
            self.npcs[0].pop("relationships", None)

    def dialogue(self, name):
        written = super().dialogue(name)
        if self.maybe(0.1):
            written["situation"] = [self.one(["first_meeting", "repeated_visit", "social", "greeting"]), "shift_start"]
        return written

    def item(self, make, name):
        written = make(name)
        if self.maybe(0.5):
            written["prerequisites"] = self.block()
        return written

    def story(self):
        names = [f"i{index}" for index in range(self.size)]
        self.named = [self.one(names), self.one(names)]
        events = [self.item(self.event, name) for name in names[: self.one([0, 1, 1, 2])]]
        lines = [self.item(self.one([self.dialogue, self.thought]), name) for name in names[len(events) :]]
        catalog = facts(*self.topics)
        if self.maybe(0.7, "replies") or self.maybe(0.2):
            catalog[0]["contradicts"] = ["world.b"]
        if self.maybe(0.2):
            self.one(catalog)["external"] = True
        triangle = {"id": "t", "members": list(self.names), "facts": [self.fact()], "threshold": self.one([10, 25])}
        return {
            "facts": catalog,
            "npcs": self.npcs,
            "characters": [self.character("hero", 0.1), self.character("rival", 0.6)],
            "lines": lines,
            "events": events,
            "triangles": [triangle] if "triangles" in self.features else [],
            "promises": [
                {"id": "goal", "characters": ["hero"], "can_always": self.block()},
                {"id": "early", "characters": ["hero"], "never": self.one(names), "before": self.block()},
                {"id": "late", "characters": ["hero"], "never": self.one(names), "after": self.block()},
            ],
        }


def story_of(seed):
    """Gossip multiplies the states, so only one story in four has a second NPC."""
    return SmallAuthor(seed, has_company=seed % 4 == 2).story()
