"""The playthrough that a question goes on from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from settled_reach_cli.analysis.proving.attempts import Hearing, Move
from settled_reach_cli.analysis.proving.direct_route import Goal, Planner
from settled_reach_cli.analysis.reach import Reach
from settled_reach_cli.analysis.survey import Survey
from settled_reach_cli.engine.gossip import would_pass_on
from settled_reach_cli.engine.occurrences import Kind
from settled_reach_cli.engine.state import State, start
from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.gates import FactGate
from settled_reach_cli.model.vocabulary import PLAYER
from settled_reach_cli.scenarios.runner import PlayedStep
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.solver.budget import Budget
from settled_reach_cli.solver.witness import Witness


class SoFar(NamedTuple):
    """With no steps, it is the start of the story."""

    state: State  # where it ends
    played: Sequence[PlayedStep] = ()

    def first_state(self, profile: Profile | None = None) -> State:
        state = self.state
        return start(state.project, state.character, profile or state.profile, state.seed)

    def steps(self, profile: Profile) -> list[Step]:
        """Return its steps without the checks. For another profile, whose draws differ, they name what played."""
        taken = [each for each in self.played if "expect" not in each.step]
        return [each.step if profile == self.state.profile else _naming_lines(each) for each in taken]

    def end_under(self, profile: Profile) -> State | None:
        """Return where the same playthrough ends under this profile, or None if it cannot happen there."""
        if profile == self.state.profile:
            return self.state
        witness: Witness | None = Witness(self.first_state(profile))
        for step in self.steps(profile):
            witness = witness and witness.then(step)
        return witness.state if witness else None

    def keeps_to_the_rules(self, content_only: frozenset[str]) -> bool:
        """Return whether it does only what proofs let a playthrough do, so that what they rule out stays ruled out."""
        return not any(
            step.get("learn", {}).get("fact_id") in content_only
            or step.get("tell", {}).get("lie")
            or "npc_knows" in step.get("set", ())
            for step in (each.step for each in self.played)
        )

    def reach(self, survey: Survey, profile: Profile, content_only: frozenset[str]) -> Reach:
        """Return what can still play. It bars no outranked line, since that was worked out for other playthroughs."""
        state = self.state
        reach = Reach(survey.project, survey.speakers, content_only, state.character, profile, ())
        return reach.from_state(state) if self.played else reach

    def planner(self, reach: Reach) -> Planner | None:
        """Return a planner whose witnesses hold only the steps from here on."""
        end = self.end_under(reach.profile)
        return _OnwardPlanner(reach, Budget(), first=Witness(end)) if end else None

    def scenario(self, name: str, witness: Witness, expect: Step) -> dict[str, Any]:
        """Return a scenario of these steps and then the witness's."""
        state = witness.first_state
        return {
            "scenario": f"why-{name}",
            "character": state.character,
            "engine": state.profile.as_setting(),
            **({"seed": state.seed} if state.seed else {}),
            "steps": [*self.steps(state.profile), *witness.steps(), {"expect": expect}],
        }


class _OnwardPlanner(Planner):
    """An NPC may by now have been told what their registry entry does not list, and can tell it back."""

    def _perform(self, witness: Witness, move: Move, by: Npc | None = None) -> Witness | None:
        done = super()._perform(witness, move, by)
        if done is None and isinstance(move, Hearing) and move.teller and would_pass_on(move.teller, move.fact):
            heard = witness.state.mind(move.teller.id).facts.get(move.fact)
            if heard and any(source.teller for source in heard.sources):
                return witness.then({"tell": {"from": move.teller.short, "to": PLAYER, "fact_id": move.fact}})
        return done

    def source(self, need: Goal) -> Move | None:
        if isinstance(need, FactGate) and need.fact in self.reach.content_only:
            teller = self.reach.supporter.get((need.fact, need.level))
            if isinstance(teller, Npc) and teller.knows.get(need.fact, 0) < need.level:
                return Hearing(need.fact, need.level, teller)
        return super().source(need)


def _naming_lines(taken: PlayedStep) -> Step:
    step = dict(taken.step)
    for each in taken.happened:
        if each.line and each.kind != Kind.CHOSE:
            step["say" if each.kind == Kind.SAID or "trigger" in step else "thought"] = each.line.id
        elif each.kind == Kind.TOLD and each.why == "volunteered":
            step["volunteers"] = each.subject
    return step
