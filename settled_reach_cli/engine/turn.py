"""A step in progress."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from settled_reach_cli.engine.actions import StepError
from settled_reach_cli.engine.conditions import Cue, Moment, ThoughtMoment, why_away
from settled_reach_cli.engine.occurrences import Kind, Occurrence
from settled_reach_cli.engine.state import Said, State
from settled_reach_cli.model.content import Line, LineOrEvent
from settled_reach_cli.model.variables import Value
from settled_reach_cli.model.vocabulary import PLAYER, Relationship


class Look(NamedTuple):
    state: State
    so_far: int  # how many of the step's occurrences have happened


def played_in(state: State, happened: Iterable[Occurrence]) -> Iterator[tuple[LineOrEvent, Occurrence]]:
    """Yield the lines and events among these."""
    for each in happened:
        if item := state.project.events[each.subject or ""] if each.kind == Kind.EVENT else each.line:
            yield item, each


class Turn:
    """Holds the state as it changes, what has happened so far, and the triggers raised."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.project = state.project
        self.happened: list[Occurrence] = []
        self.looks: list[Look] = []  # each point in the step at which a promise's block is tested
        self.drawn: list[tuple[Line, Moment | ThoughtMoment]] = []  # each line said or thought, and when it was drawn
        self.wanted: list[Line] = []  # the thoughts that the step names, and that have not played yet
        self.unthought: list[str] = []  # why the first of those has not
        self.contradiction_cues: list[Cue] = []
        self.action_cues: list[Cue] = []
        self.knowledge_cues: list[Cue] = []

    @property
    def cues(self) -> list[Cue]:
        """Return the triggers in their order of precedence: a contradiction, the action's own, the rest."""
        raised = self.contradiction_cues + self.action_cues + self.knowledge_cues
        return list(dict.fromkeys(raised)) if raised else raised

    def take_cues(self) -> list[Cue]:
        """Return the triggers, and forget them: the next automatic event raises its own."""
        if cues := self.cues:
            self.contradiction_cues, self.action_cues, self.knowledge_cues = [], [], []
        return cues

    def look(self) -> None:
        """Note the state, after a line, an event or a minute."""
        self.looks.append(Look(self.state, len(self.happened)))

    def report(self, kind: Kind, who: str | None = None, to: str | None = None, **more: Any) -> None:
        self.happened.append(Occurrence(kind, who, to, **more))

    def expect_present(self, *names: str) -> None:
        """Raise StepError if one of them is an NPC who is away."""
        for npc in filter(None, map(self.project.npcs.get, names)):
            if not self.state.is_present(npc):
                raise StepError(
                    f"{npc.name} is away: being there {why_away(self.state, npc)}.",
                    "Move this step to where the `prerequisites` in their registry entry hold.",
                )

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

    def set_variable(self, name: str, value: Value) -> None:
        before = self.state.variable(name)
        if value != before:
            self.state = self.state._replace(variables=self.state.variables.insert(name, value))
            self.report(Kind.VARIABLE, subject=name, value=str(value), before=str(before))

    def note(self, npc: str, key: str, value: str) -> None:
        values = self.state.attribute(npc, key)
        if value not in values:
            self.change(npc, attributes={**self.state.standing(npc).attributes, key: values | {value}})
            self.report(Kind.ATTRIBUTE, PLAYER, npc, subject=key, value=value)
