"""A step in progress."""

from typing import Any

from settled_reach_cli.engine.conditions import Cue
from settled_reach_cli.engine.occurrences import Kind, Occurrence
from settled_reach_cli.engine.state import Said, State
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.vocabulary import PLAYER, Relationship


class Turn:
    """Holds the state as it changes, what has happened so far, and the triggers raised."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.project = state.project
        self.happened: list[Occurrence] = []
        self.contradiction_cues: list[Cue] = []
        self.action_cues: list[Cue] = []
        self.knowledge_cues: list[Cue] = []

    @property
    def cues(self) -> list[Cue]:
        """Return the triggers in their order of precedence: a contradiction, the action's own, the rest."""
        raised = self.contradiction_cues + self.action_cues + self.knowledge_cues
        return list(dict.fromkeys(raised)) if raised else raised

    def report(self, kind: Kind, who: str | None = None, to: str | None = None, **more: Any) -> None:
        self.happened.append(Occurrence(kind, who, to, **more))

    def change(self, npc: str, **fields: Any) -> None:
        self.state = self.state.with_standing(npc, self.state.standing(npc)._replace(**fields))

    def next_draw(self, subject: str) -> int:
        nth = self.state.draws.get(subject) or 0
        self.state = self.state._replace(draws=self.state.draws.insert(subject, nth + 1))
        return nth

    def relate_by_story(self, npc: str, relationship: Relationship) -> None:
        self.relate(npc, relationship)
        self.change(npc, set_by_story=True)

    def note_said(self, subject: str, line: Line) -> None:
        """Remember the line for `fresh_first`. One that was said already shows that they had run out."""
        if self.state.profile.fresh_first:
            before = self.state.said.get(subject)
            lines = before.lines if before and line.id not in before.lines else frozenset()
            self.state = self.state._replace(said=self.state.said.insert(subject, Said(lines | {line.id}, line.id)))

    def relate(self, npc: str, relationship: Relationship) -> None:
        before = self.state.relationship(npc)
        if relationship != before:
            self.change(npc, relationship=relationship)
            self.report(Kind.RELATIONSHIP, PLAYER, npc, value=str(relationship), before=str(before))

    def set_mood(self, npc: str, mood: str) -> None:
        before = self.state.standing(npc).mood
        if mood != before:
            self.change(npc, mood=mood)
            self.report(Kind.MOOD, npc, value=mood, before=before)

    def note(self, npc: str, key: str, value: str) -> None:
        values = self.state.attribute(npc, key)
        if value not in values:
            self.change(npc, attributes={**self.state.standing(npc).attributes, key: values | {value}})
            self.report(Kind.ATTRIBUTE, PLAYER, npc, subject=key, value=value)
