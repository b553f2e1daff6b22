"""Talking, asking, confronting and choosing, and an NPC's replies to what was chosen."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import StrEnum
from functools import partial
from itertools import islice
from math import inf

from settled_reach_cli.engine import encounters
from settled_reach_cli.engine.conditions import (
    ACCESS,
    COUNT_SITUATIONS,
    OUTCOMES,
    PHASE_SITUATIONS,
    RELATIONSHIP_SITUATIONS,
    TIERS,
    TRUST_LEVEL,
    can_be_reply,
    open_trusts,
    skipped_as_greeting,
    suits_any_situation,
)
from settled_reach_cli.engine.encounters import Ground, after_confrontation, possible_grounds
from settled_reach_cli.engine.selection import Rank, by_priority, dialogue_odds, greeting_rank, higher_lines
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Line, Npc, When
from settled_reach_cli.model.vocabulary import CONFRONTATION, GREETING, Level, Relationship
from settled_reach_cli.scenarios.steps import Step
from settled_reach_cli.solver.task import FALSE, TRUE, Effect, Effects, Formula, Operator, all_of, any_of, regressed
from settled_reach_cli.solver.translation import variables as values
from settled_reach_cli.solver.translation.indexes import is_plain, leaves_a_mark, ranked_by_pool
from settled_reach_cli.solver.translation.outcome import Lies, Outcome, Thoughts, results_of
from settled_reach_cli.solver.translation.variables import NEW_SCENE, Variables, readiness, remembered

_MOST_SPEAKERS = 6  # of a shared line, who are told apart. One operator stands for the rest
_UNLIKELY = 40  # the cost of a way that a witness cannot take
_OPENING = (values.OPENING, values.BOILED_OPENING)
_CONFRONTING = (values.BOILED, values.BOILED_OPENING, values.CONFRONTED)
# What a confrontation makes of each relationship. An enemy is left alone, so theirs is never used.
_COOLED = tuple(
    values.RELATIONSHIPS.index(after_confrontation(each) or Relationship.PERSON_OF_INTEREST) for each in Relationship
)


class Mode(StrEnum):
    """Each is the key of a step."""

    CONFRONT = "confront"
    TALK = "talk"
    ASK = "ask"
    CHOOSE = "choose"


_MOMENTS = {
    Mode.TALK: encounters.opening_moment,
    Mode.ASK: encounters.follow_up_moment,
    Mode.CONFRONT: encounters.confronted_moment,
}


def _terms(when: When) -> Hashable:
    return when.location, when.access, when.situations, when.trust, when.outcome, when.by_player, when.replies_to


class Dialogue:
    def __init__(self, variables: Variables, lies: Lies, thoughts: Thoughts) -> None:
        self._variables, self._lies, self._thoughts = variables, lies, thoughts
        self._project, self._profile = variables.project, variables.start.profile
        self._settings: dict[Hashable, Formula] = {}
        self._ranking: dict[Hashable, tuple[Formula, ...]] = {}
        self._suiting: dict[Hashable, bool] = {}
        self._speakers: dict[Hashable, list[tuple[str, Mode]]] = {}

    def sources(self, line: Line) -> list[Operator]:
        if self._variables.rules.is_sketch and is_plain(line, self._project) and self._suits_anyone(line.when):
            return [self.unvouched(line)]
        ways = self._ways(line)
        if len(ways) > len(Mode) or (ways and ways[0][0] != ways[-1][0]):
            return [self._by_anyone(line), *self.in_doubt(line)]
        return [self._said(line, *way) for way in ways] + self.in_doubt(line)

    def _suits_anyone(self, when: When) -> bool:
        key = when.location, when.access, when.situations, when.trust
        if key not in self._suiting:
            self._suiting[key] = self._work_out(when, Npc("", "", ""), Mode.TALK) is not FALSE
        npc = self._project.npcs.get(when.npc or "")
        return self._suiting[key] and (not when.location or (npc is not None and npc.goes_to(when.location)))

    def writers(self, line: Line) -> list[Operator]:
        ways = self._ways(line)
        names = dict.fromkeys(npc for npc, _ in ways)
        apart = set(islice(names, None if line.id in self._project.replies else _MOST_SPEAKERS))
        operators = [self._said(line, npc, mode) for npc, mode in ways if npc in apart]
        return operators + ([self._by_anyone(line)] if len(names) > len(apart) else []) + self.in_doubt(line)

    def by(self, line: Line, npc: str) -> list[Operator]:
        """Return the operators in which this NPC says the line, or is told it."""
        if not line.when.is_for(self._project.npcs[npc]):
            return []
        return [self._said(line, npc, mode) for mode in self._modes(line.when, npc)]

    def _ways(self, line: Line) -> list[tuple[str, Mode]]:
        """Return who may say it, and in which kinds of step."""
        key = line.when.without_gates
        if key not in self._speakers:
            npcs = self._project.speakers_of(line)
            self._speakers[key] = [(npc.id, mode) for npc in npcs for mode in self._modes(line.when, npc.id)]
        return self._speakers[key]

    def _modes(self, when: When, npc: str) -> list[Mode]:
        modes = [Mode.CHOOSE] if when.by_player or when.replies_to else self._exchanges(npc)
        return [mode for mode in modes if self._setting(when, npc, mode) is not FALSE]

    def _exchanges(self, npc: str) -> list[Mode]:
        """A question differs from a talk only in that it has no greeting, and lets no triangle boil over."""
        asks = self._profile.greeting or self._project.triangles_of(npc)
        return [Mode.CONFRONT, Mode.TALK, Mode.ASK] if asks else [Mode.CONFRONT, Mode.TALK]

    def _setting(self, when: When, npc: str, mode: Mode) -> Formula:
        """Return that all holds which the line asks, but for its prerequisites."""
        key = _terms(when), npc, mode
        if key not in self._settings:
            self._settings[key] = self._work_out(when, self._project.npcs[npc], mode)
        return self._settings[key]

    def _work_out(self, when: When, npc: Npc, mode: Mode) -> Formula:
        variables = self._variables
        is_answered = mode in (Mode.CONFRONT, Mode.CHOOSE) and when.outcome == OUTCOMES[npc.tolerance]
        if (
            skipped_as_greeting(when, self._profile)
            or (when.outcome and not is_answered)
            or (mode == Mode.CONFRONT and not can_be_reply(when))
            or (when.replies_to and mode != Mode.CHOOSE)
        ):
            return FALSE
        states = [
            state
            for state in Relationship
            if ACCESS.admits(when, state) and when.trust in open_trusts(state, Level.DIRECT)
        ]
        parts = [
            variables.related(npc.id, states),
            variables.at(npc.locations),
            variables.at((when.location,)) if when.location else TRUE,
            variables.confidence(npc.id).at_least(TRUST_LEVEL[when.trust]) if TRUST_LEVEL[when.trust] else TRUE,
            any_of(*[self._is_active(each, npc.id, mode) for each in when.situations])
            if not suits_any_situation(when)
            else TRUE,
            TRUE if when.is_reply else variables.is_present(npc.id),
        ]
        if when.by_player and when.replies_to:
            parts.append(any_of(*[variables.last(npc.id, each).equals(1) for each in when.replies_to]))
        if mode == Mode.CHOOSE:
            parts.append(variables.encounter(npc.id).at_least(values.CONFRONTED if when.outcome else values.PLAIN))
        return all_of(*parts)

    @remembered
    def _is_active(self, situation: str, npc: str, mode: Mode) -> Formula:
        variables = self._variables
        if situation == "routine":
            return TRUE
        if phases := [index for index, phase in enumerate(values.PHASES) if situation in PHASE_SITUATIONS[phase]]:
            return variables.phase.among(phases)
        if situation in RELATIONSHIP_SITUATIONS:
            return variables.related(npc, [RELATIONSHIP_SITUATIONS[situation]])
        if situation in COUNT_SITUATIONS:
            counts = COUNT_SITUATIONS[situation]
            return variables.count(npc).among(index for index, count in enumerate(values.COUNTS) if count in counts)
        if situation == GREETING:
            is_opening = variables.encounter(npc).among(_OPENING) if mode == Mode.CHOOSE else FALSE
            return (TRUE if mode == Mode.TALK else is_opening) if self._profile.greeting else FALSE
        if situation != CONFRONTATION or mode == Mode.ASK:
            return variables.added(situation).equals(1)
        if mode == Mode.CONFRONT:
            return TRUE
        is_heated = self._is_boiling(npc) if mode == Mode.TALK else variables.encounter(npc).among(_CONFRONTING)
        return any_of(variables.added(situation).equals(1), is_heated)

    def _is_boiling(self, npc: str) -> Formula:
        return any_of(*(self._variables.slack(each).equals(0) for each in self._project.triangles_of(npc)))

    def ground(self, ground: Ground, npc: str) -> Formula:
        return all_of(
            self._variables.block(ground.gates),
            self._lies.is_caught(npc) if ground.takes_a_lie else TRUE,
            self._variables.slack(ground.triangle).equals(0) if ground.triangle else TRUE,
        )

    @remembered
    def _may_begin(self, npc: str, mode: Mode) -> Formula:
        if mode != Mode.CONFRONT:
            return TRUE
        return any_of(*(self.ground(each, npc) for each in possible_grounds(self._project, self._project.npcs[npc])))

    def is_eligible(self, line: Line, npc: str, mode: Mode) -> Formula:
        setting = self._setting(line.when, npc, mode)
        return setting if setting is FALSE else all_of(setting, self._variables.is_ready(line))

    @remembered
    def pool(self, npc: str) -> list[Line]:
        """Return the NPC's lines that the character may hear, and the character's options with them."""
        return self._heard(self._project.dialogue_of(self._project.npcs[npc]))

    def _heard(self, lines: Iterable[Line]) -> list[Line]:
        """Return those that the character may hear or say, but for the replies to their options."""
        character = self._variables.start.character
        return [x for x in lines if x.when.is_heard_by(character) and not x.when.lacks and not x.when.is_reply]

    def _spoken(self, lines: Iterable[Line]) -> list[Line]:
        """Return the NPC's own, with one for all that are eligible at just the same times."""
        return list({(x.when, readiness(x), x.priority): x for x in lines if not x.when.by_player}.values())

    @remembered
    def _none_ranked(self, npc: str, mode: Mode, rank: Rank) -> Formula:
        """Return that no line of that rank is eligible; or, for a greeting, of a closer greeting's."""
        situation = CONFRONTATION if rank == Rank.CONFRONTATION else GREETING
        lines = self._spoken(line for line in self._ranked(npc) if situation in line.when.situations)
        is_close = self._is_close if rank == Rank.CLOSER_GREETING else lambda when, npc: TRUE
        return all_of(*[~all_of(self.is_eligible(line, npc, mode), is_close(line.when, npc)) for line in lines])

    @remembered
    def _ranked(self, npc: str) -> list[Line]:
        project = self._project
        ranked = project.cached(ranked_by_pool)
        return self._heard(line for pool in project.pools_of(project.npcs[npc]) for line in ranked.get(pool, ()))

    def _is_close(self, when: When, npc: str) -> Formula:
        states = (state for state, tiers in TIERS.items() if greeting_rank(when, tiers) == Rank.CLOSER_GREETING)
        return self._variables.related(npc, states)

    def _greets_first(self, mode: Mode) -> bool:
        return mode == Mode.TALK and self._profile.greeting and self._profile.greeting_first

    def _is_unrivalled(self, when: When, npc: str, mode: Mode) -> Formula:
        if mode in (Mode.CONFRONT, Mode.CHOOSE):
            return TRUE
        if not self._greets_first(mode):
            by_greetings = TRUE
        elif GREETING not in when.situations:
            by_greetings = self._none_ranked(npc, mode, Rank.GREETING)
        elif "public" not in when.access:
            by_greetings = TRUE
        else:
            by_greetings = any_of(self._is_close(when, npc), self._none_ranked(npc, mode, Rank.CLOSER_GREETING))
        if CONFRONTATION in when.situations:
            return any_of(self._is_active(CONFRONTATION, npc, mode), by_greetings)
        return all_of(self._is_calm(npc, mode), by_greetings)

    @remembered
    def _is_calm(self, npc: str, mode: Mode) -> Formula:
        is_clear = self._none_ranked(npc, mode, Rank.CONFRONTATION)
        return TRUE if is_clear is TRUE else any_of(~self._is_active(CONFRONTATION, npc, mode), is_clear)

    def _can_be_said(self, line: Line, npc: str, mode: Mode) -> Formula:
        is_eligible = self.is_eligible(line, npc, mode)
        if is_eligible is FALSE or mode == Mode.CHOOSE:
            return is_eligible
        is_highest = self._is_highest(self._ranks(line.when, npc, mode), line.priority, npc, mode)
        return all_of(is_eligible, self._is_unrivalled(line.when, npc, mode), is_highest)

    def _ranks(self, when: When, npc: str, mode: Mode) -> tuple[Formula, ...]:
        """Return when it has at least each rank above the ordinary. With no priorities, nothing turns on that."""
        key = "ranks", when.situations, when.access, npc, mode
        if self._project.cached(by_priority) and key not in self._ranking:
            confronts = self._is_active(CONFRONTATION, npc, mode) if CONFRONTATION in when.situations else FALSE
            greets = self._greets_first(mode) and GREETING in when.situations
            is_close = any_of(confronts, self._is_close(when, npc)) if greets else confronts
            self._ranking[key] = TRUE if greets else confronts, is_close, confronts
        return self._ranking.get(key, ())

    @remembered
    def _is_highest(self, ranks: tuple[Formula, ...], priority: int, npc: str, mode: Mode) -> Formula:
        """Return that no line of a higher priority is eligible, and has the ranks that this one has."""

        def wins(rival: Line) -> Formula:
            both = zip(ranks, self._ranks(rival.when, npc, mode), strict=True)
            return all_of(self.is_eligible(rival, npc, mode), *[any_of(~mine, theirs) for mine, theirs in both])

        rivals = self._heard(higher_lines(self._project, self._project.npcs[npc], priority))
        return all_of(*[~wins(each) for each in self._spoken(rivals)])

    @remembered
    def _said(self, line: Line, npc: str, mode: Mode) -> Operator:
        # That is always so between steps. It brings the replies into any search that has the option.
        is_answered = self._variables.asked(line.id, npc).equals(0) if self._has_replies(line, npc) else TRUE
        return Operator(
            all_of(self._can_be_said(line, npc, mode), self._may_begin(npc, mode), is_answered),
            lambda: self._effects(line, npc, mode),
            lambda state: [self._step(line, npc, mode)],
            results=results_of(self._variables, line),
            item=line,
            # Left to game code to make active, a confrontation would be an odd thing for a witness to show.
            cost=100 if line.when.situations == (CONFRONTATION,) and mode in (Mode.TALK, Mode.ASK) else 10,
            places=() if mode == Mode.CHOOSE else self._project.npcs[npc].locations,
        )

    def _has_replies(self, line: Line, npc: str) -> bool:
        return line.when.by_player and bool(self._project.replies_of(self._project.npcs[npc], line.id))

    def _step(self, line: Line | None, npc: str, mode: Mode) -> Step:
        if line and mode == Mode.CHOOSE:
            return {"choose": line.id}
        return {mode.value: self._project.npcs[npc].short, **({"say": line.id} if line else {})}

    def _effects(self, line: Line | None, npc: str, mode: Mode, about: str | None = None) -> Effects:
        outcome = self.outcome(line, npc, mode, about)
        if line and self._has_replies(line, npc):  # the thought comes after the reply
            return [*outcome.effects, Effect(TRUE, {self._variables.asked(line.id, npc): values.ON})]
        return self._thoughts.ending(outcome)

    def outcome(self, line: Line | None, npc: str, mode: Mode, about: str | None = None) -> Outcome:
        """A talk also adds to the count, which game code is free to set before anything reads it."""
        variables = self._variables
        outcome = Outcome(variables, self._lies, values.SPOKEN if mode == Mode.CHOOSE else NEW_SCENE)
        if mode != Mode.CHOOSE:
            encounter, is_opening = variables.encounter(npc), mode == Mode.TALK and self._profile.greeting
            kind = values.CONFRONTED if mode == Mode.CONFRONT else values.PLAIN + is_opening
            outcome.change(encounter, encounter.set_to(kind))
            for triangle in self._project.triangles_of(npc) if mode == Mode.TALK else ():
                slack = variables.slack(triangle)
                left = values.slack_at(triangle, self._project.config.assumed.pressure_after_boiling)
                boiled = {encounter: encounter.set_to(values.BOILED + is_opening), slack: slack.set_to(left)}
                outcome.effects.append(Effect(slack.equals(0), boiled))
            outcome.meet(npc)
        if mode == Mode.CONFRONT:
            outcome.effects.append(
                Effect(~variables.related(npc, [Relationship.HOSTILE]), variables.relating(npc, _COOLED))
            )
            outcome.raise_trigger("post_confrontation", npc)
        if line and mode == Mode.CHOOSE:
            outcome.play(line)
        elif line:
            outcome.say(line, npc)
        for triangle in self._project.triangles_of(about) if about else ():
            outcome.press(triangle.id, "asked")
        return outcome

    @remembered
    def _by_anyone(self, line: Line) -> Operator:
        """Return one operator for all its speakers. It has only the effects that do not turn on who speaks."""
        ways = self._ways(line)

        def steps(state: State) -> list[Step]:
            able = (way for way in ways if self._setting(line.when, *way).holds(state))
            said = (self._said(line, *way) for way in able if self._may_begin(*way).holds(state))
            first = next(said, None)
            best = next((each for each in (first, *islice(said, 8)) if each and each.condition.holds(state)), first)
            return list(best.steps(state)) if best and best.steps else [self._step(line, *ways[0])]

        key = line.when.without_gates
        if key not in self._settings:
            when = line.when
            may_lose = GREETING in when.situations and when.trust != "surface"  # any other line can be had unrivalled
            may_lose &= not self._variables.rules.is_sketch or len(ways) <= _MOST_SPEAKERS * len(Mode)
            is_unrivalled = self._is_unrivalled if may_lose else lambda when, npc, mode: TRUE
            each = (all_of(self._setting(when, *x), self._may_begin(*x), is_unrivalled(when, *x)) for x in ways)
            self._settings[key] = any_of(*each)
        return self._unsure(line, self._settings[key], steps)

    def _unsure(self, line: Line, setting: Formula, steps: Callable[[State], list[Step]] | None = None) -> Operator:
        """Return an operator in which it plays whenever the setting and its prerequisites hold, whoever says it."""
        condition, results = all_of(setting, self._variables.is_ready(line)), results_of(self._variables, line)
        effects = partial(self._thoughts.bare_effects, line)
        return Operator(condition, effects, steps, results=results, item=line, is_sure=False)

    def in_doubt(self, line: Line) -> list[Operator]:
        """Return an operator with no steps, if only what was guessed of its speakers may keep it from playing."""
        when = line.when
        if self._ways(line) and not when.outcome:
            return []
        guessed = [npc for npc in self._project.speakers_of(line) or [Npc("", "", "")] if not npc.declared]
        return [self._as_guessed(line, guessed[0].id)] if guessed else []

    @remembered
    def _as_guessed(self, line: Line, npc: str) -> Operator:
        when = line.when
        tolerance = next((key for key, outcome in OUTCOMES.items() if outcome == when.outcome), "medium")
        anyone = Npc(npc, "", "", tolerance=tolerance)
        setting = self._work_out(when._replace(by_player=False), anyone, Mode.CONFRONT if when.outcome else Mode.TALK)
        if (when.by_player and when.outcome) or when.replies_to:
            setting = TRUE
        return self._unsure(line, setting)

    def unvouched(self, line: Line) -> Operator:
        """Return an operator with no steps, in which it plays whenever its prerequisites hold."""
        return self._unsure(line, TRUE)

    def openers(self, npc: str, is_complete: bool) -> list[Operator]:
        """Return the operators that open an encounter with the NPC."""
        if npc not in self._project.npcs:
            return []
        operators = [self.small_talk(npc, mode, is_complete) for mode in self._exchanges(npc)]
        marking = self._marking(npc) if is_complete else ()
        return operators + [each for line in marking if not line.when.by_player for each in self.by(line, npc)]

    def confrontations(self, npc: str) -> list[Operator]:
        if npc not in self._project.npcs:
            return []
        replies = [line for line in self._ranked(npc) if not line.when.by_player and leaves_a_mark(self._project, line)]
        said = [self._said(x, npc, Mode.CONFRONT) for x in replies if Mode.CONFRONT in self._modes(x.when, npc)]
        return [self.small_talk(npc, Mode.CONFRONT, True), *said]

    @remembered
    def _marking(self, npc: str) -> list[Line]:
        return [line for line in self.pool(npc) if leaves_a_mark(self._project, line)]

    @remembered
    def small_talk(self, npc: str, mode: Mode, is_exact: bool, about: str | None = None) -> Operator:
        """Return the exchange in which the NPC says nothing that leaves a mark; or, if not exact, anything."""
        variables, person = self._variables, self._project.npcs[npc]
        parts = [variables.at(person.locations), variables.is_present(npc), self._may_begin(npc, mode)]
        if about:
            parts.append(variables.confidence(about).at_least(Level.SUSPECTS))
        if is_exact:
            parts.append(self._says_nothing_marking(npc, mode))

        def steps(state: State) -> list[Step]:
            lines = dialogue_odds(_MOMENTS[mode](encounters.approached(state, person), person)).lines
            idle = next((line for line in lines if not leaves_a_mark(self._project, line)), None)
            more = {"about": self._project.npcs[about].short} if about else {}
            return [{**self._step(idle or next(iter(lines), None), npc, mode), **more}]

        effects = partial(self._effects, None, npc, mode, about)
        return Operator(all_of(*parts), effects, steps, is_sure=is_exact, places=person.locations)

    @remembered
    def gone(self, npc: str) -> Operator:
        """Return the operator in which the encounter ends, last of all in a step, since the NPC is away."""
        variables = self._variables
        is_due = all_of(variables.encounter(npc).at_least(values.PLAIN), ~variables.is_present(npc))
        return Operator(variables.at_end_of_step(is_due), [NEW_SCENE], lambda state: [], is_forced=True, rank=inf)

    @remembered
    def _says_nothing_marking(self, npc: str, mode: Mode) -> Formula:
        lines: Sequence[Line] = self._ranked(npc) if mode == Mode.CONFRONT else self.pool(npc)
        marking = self._spoken(line for line in lines if leaves_a_mark(self._project, line))
        idle = self._spoken(line for line in lines if not leaves_a_mark(self._project, line))
        none = all_of(*[~self._can_be_said(line, npc, mode) for line in marking])
        return none if none is TRUE else any_of(*[self._can_be_said(line, npc, mode) for line in idle], none)


class Replies:
    """A reply is forced on the player, between an option and the thought that ends its step."""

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

    def _effects(self, option: Line, line: Line | None, npc: str) -> Effects:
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
        effects, results = partial(self._effects, option, line, npc), results_of(variables, line)
        whole = Operator(
            all_of(chosen.condition, regressed(wins, chosen.effects)),
            effects,
            lambda state: [{"choose": option.id, "say": line.id}],
            # A counter is left to the reply alone: the option may change it too.
            results={each: table for each, table in results.items() if each not in chosen.results or each.is_rising},
            item=line,
        )
        is_due = all_of(variables.played(option.id).equals(1), wins)
        return [whole, Operator(is_due, effects, None, results=results, item=line, cost=_UNLIKELY)]
