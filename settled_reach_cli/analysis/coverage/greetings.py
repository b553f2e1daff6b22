"""The greetings that an NPC owes."""

from typing import NamedTuple

from settled_reach_cli.model.content import Line
from settled_reach_cli.model.vocabulary import GREETING


class Greeting(NamedTuple):
    """One of the four that a tier 1 NPC owes."""

    name: str
    purpose: str
    access: tuple[str, ...]
    moods: tuple[str, ...]  # to write on a new one
    accepts: tuple[str | None, ...] = ()  # the moods that count, with None for no mood; none: any

    def met_by(self, line: Line) -> bool:
        when = line.when
        if GREETING not in when.situations or when.by_player or when.replies_to:
            return False
        if set(self.access).isdisjoint(when.access):
            return False
        return not self.accepts or any(mood in self.accepts for mood in line.moods or (None,))


GREETINGS = (
    Greeting("first_meeting", "a first meeting", ("public",), ()),
    Greeting("established", "a familiar face", ("peer", "insider"), ("warm", "content"), ("warm", "content", None)),
    Greeting("authority", "someone investigating them", ("authority",), ("focused",)),
    Greeting(
        "post_confrontation",
        "after a confrontation",
        ("peer", "insider"),
        ("suspicious", "frustrated"),
        ("frustrated",),
    ),
)


def missing_greetings(lines: list[Line]) -> list[Greeting]:
    return [greeting for greeting in GREETINGS if not any(greeting.met_by(line) for line in lines)]
