"""An NPC's replies. One is forced on the player, between an option and the thought that ends its step."""

from settled_reach_cli.engine.selection import higher_lines
from settled_reach_cli.model.content import Line
from settled_reach_cli.solver.task import FALSE, TRUE, Effect, Formula, Operator, Signal, all_of, any_of, regressed
from settled_reach_cli.solver.translation.dialogue import Dialogue, Mode
from settled_reach_cli.solver.translation.outcome import results_of
from settled_reach_cli.solver.translation.thoughts import Thoughts
from settled_reach_cli.solver.translation.variables import Variables, remembered

_UNLIKELY = 40  # the cost of a way that a witness cannot take


class Replies:
    def __init__(self, variables: Variables, thoughts: Thoughts, dialogue: Dialogue) -> None:
        self._variables, self._thoughts, self._dialogue = variables, thoughts, dialogue
        self._project = variables.project

    def by(self, line: Line, npc: str, is_complete: bool) -> list[Operator]:
        """Return the operators in which this NPC gives the reply."""
        named = (self._project.lines_by_id.get(name) for name in line.when.replies_to)
        options = [each for each in named if each and each.when.by_player and self._can_be_chosen(each, npc)]
        if not line.when.is_for(self._project.npcs[npc]):
            return []
        if is_complete:
            return [self._forced(option, line, npc) for option in options]
        return [each for option in options for each in self._sources(option, line, npc)]

    def _can_be_chosen(self, option: Line, npc: str) -> bool:
        return self._is_theirs(option) and bool(self._dialogue.by(option, npc))

    def _is_theirs(self, line: Line) -> bool:
        return line.when.is_heard_by(self._variables.start.character) and not line.when.lacks

    def exchange(self, option: Line, npc: str) -> list[Operator]:
        """Return the operators in which the option is chosen, and all those that may follow it."""
        answers = [self._forced(option, line, npc) for line in (*self._replies(option, npc), None)]
        return [*self._dialogue.by(option, npc), *answers]

    def unanswered(self, option: Line, npc: str) -> Formula:
        is_silent = self._wins(option, None, npc)
        chosen = self._dialogue.by(option, npc) if self._is_theirs(option) else []
        return any_of(*[all_of(each.condition, regressed(is_silent, each.effects)) for each in chosen])

    def _replies(self, option: Line, npc: str) -> list[Line]:
        return list(filter(self._is_theirs, self._project.replies_of(self._project.npcs[npc], option.id)))

    @remembered
    def _wins(self, option: Line, line: Line | None, npc: str) -> Formula:
        """Return that it may be the reply, once the option has had its effects. None is silence."""
        rivals = self._replies(option, npc)
        if line:
            rivals = [x for x in higher_lines(self._project, self._project.npcs[npc], line.priority) if x in rivals]
        own = self._dialogue.is_eligible(line, npc, Mode.CHOOSE) if line else TRUE
        return all_of(own, *[~self._dialogue.is_eligible(each, npc, Mode.CHOOSE) for each in rivals])

    def _effects(self, option: Line, line: Line | None, npc: str) -> list[Effect | Signal]:
        outcome = self._dialogue.outcome(option, npc, Mode.CHOOSE)
        asked = self._variables.asked(option.id, npc)
        outcome.effects = [Effect(TRUE, {asked: asked.set_to(0)})]  # of the option, only its triggers are left
        if line:
            outcome.say(line, npc)
        return self._thoughts.ending(outcome)

    @remembered
    def _forced(self, option: Line, line: Line | None, npc: str) -> Operator:
        return Operator(
            all_of(self._variables.asked(option.id, npc).equals(1), self._wins(option, line, npc)),
            lambda: self._effects(option, line, npc),
            lambda state: [{"say": line.id}] if line else [],
            item=line,
            is_forced=True,
            continues=True,
        )

    @remembered
    def _sources(self, option: Line, line: Line, npc: str) -> list[Operator]:
        """Return the whole step, for a witness to take; and the reply alone, since a promise looks between the two."""
        variables, wins = self._variables, self._wins(option, line, npc)
        if wins is FALSE:
            return []
        (chosen,) = self._dialogue.by(option, npc)
        results = results_of(variables, line)
        whole = Operator(
            all_of(chosen.condition, regressed(wins, chosen.effects)),
            lambda: self._effects(option, line, npc),
            lambda state: [{"choose": option.id, "say": line.id}],
            # A counter is left to the reply alone: the option may change it too.
            results={each: table for each, table in results.items() if each not in chosen.results or each.is_rising},
            item=line,
        )
        alone = Operator(
            all_of(variables.played(option.id).equals(1), wins),
            lambda: self._effects(option, line, npc),
            None,
            results=results,
            item=line,
            cost=_UNLIKELY,
        )
        return [whole, alone]
