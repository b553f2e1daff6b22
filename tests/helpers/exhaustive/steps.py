"""Every step that a playthrough may take, by kind. See "What a playthrough may do" in docs/why.md."""

from itertools import combinations, permutations
from typing import get_args

from settled_reach_cli.engine import actions, encounters
from settled_reach_cli.engine.encounters import grounds
from settled_reach_cli.engine.selection import dialogue_odds, options
from settled_reach_cli.engine.turn import PRESSURE, Turn
from settled_reach_cli.model.vocabulary import PLAYER, Level

LEVELS = (Level.SUSPECTS, Level.KNOWS_OF, Level.KNOWS_DETAILS)
MOMENTS = {
    actions.Talk: encounters.opening_moment,
    actions.Ask: encounters.follow_up_moment,
    actions.Confront: encounters.confronted_moment,
}


def free_facts(project):
    """Return the facts that the game may grant by itself."""
    granted = {grant.fact for item in (*project.lines, *project.events.values()) for grant in item.grants}
    return [fact.id for fact in project.facts.values() if fact.external or not granted]


class Steps:
    """Has a generator for each kind of action, named after it. Topics and moods only weigh the odds, so none varies."""

    def __init__(self, project, lines, settings):
        self.project, self.lines, self.settings = project, lines, settings
        self.npcs = list(project.npcs.values())
        self.members = [npc for npc in self.npcs if project.triangles_of(npc.id)]
        self.all = []
        for kind in get_args(actions.Action):
            generator = getattr(self, kind.__name__.lower(), None)
            assert generator, f"The search has no generator for {kind.__name__}."
            self.all += generator()

    def talk(self):
        return map(actions.Talk, self.npcs)

    def ask(self):
        for npc in self.npcs:
            yield from (actions.Ask(npc, about=other) for other in (None, *self.members))
            yield from (actions.Ask(npc, volunteers=fact) for fact in self.project.facts)

    def choose(self):
        return (actions.Choose(each) for each in self.lines if each.when.by_player)

    def happen(self):
        return map(actions.Happen, self.project.events.values())

    def observe(self):
        return map(actions.Observe, self.npcs)

    def trigger(self):
        for trigger in sorted(self.settings.triggers):
            subjects = dict.fromkeys([None, *(each.when.npc for each in self.lines if each.when.trigger == trigger)])
            yield from (actions.Trigger(trigger, self.project.npcs.get(each)) for each in subjects)

    def confront(self):
        return (actions.Confront(npc, other) for npc in self.npcs for other in (None, *self.members))

    def walkaway(self):
        return map(actions.WalkAway, self.npcs)

    def leave(self):
        return map(actions.Leave, self.npcs)

    def enter(self):
        return map(actions.Enter, self.settings.places)

    def idle(self):
        yield actions.Idle(1)

    def wait(self):
        yield actions.Wait(1)

    def tell(self):
        for teller, listener in permutations([PLAYER, *self.project.npcs], 2):
            for fact in self.project.facts:
                yield actions.Tell(teller, listener, fact)
                if PLAYER not in (teller, listener):
                    yield actions.Tell(teller, listener, fact, overheard=True)
                    yield actions.Tell(teller, listener, fact, seen=True)

    def converse(self):
        """Passing one fact is a `Tell`. So is passing several, unless a thought can come between them."""
        most = len(self.project.facts) if self.settings.learning_matters or "overhear" in self.settings.marking else 0
        for first, second in combinations(self.npcs, 2):
            yield actions.Converse(first, second, seen=True, shares=())
            yield actions.Converse(first, second, overheard=True, shares=())
        for first, second in permutations(self.npcs, 2):
            for size in range(2, most + 1):
                for shares in permutations(self.project.facts, size):
                    yield actions.Converse(first, second, overheard=True, shares=shares)

    def press(self):
        return (actions.Press(triangle, cause) for triangle in self.project.triangles for cause in PRESSURE)

    def learn(self):
        return (actions.Learn(fact, level) for fact in free_facts(self.project) for level in LEVELS)

    def set(self):
        """Only what lasts: the other settings are varied for each step that reads them."""
        for npc in self.npcs:
            for fact in self.project.facts:
                yield from (actions.Set(npc_knows={npc.id: {fact: level}}) for level in (Level.NONE, *LEVELS[:2]))

    def is_worth_trying(self, state, action):
        """Return False if a playthrough may not take the step here, or if it can change nothing and play nothing."""
        triggers, meets = self.settings.marking, self.settings.meeting_matters
        match action:
            case actions.Tell(teller, listener, fact, _, overheard, seen):
                if not self._may_tell(state, teller, fact):
                    return False
                if seen:
                    return meets or "observe_conversation" in triggers
                if overheard and "overhear" in triggers:
                    return True
                if meets and (overheard or PLAYER in (teller, listener)):
                    return True
                return self._is_news(state, teller, PLAYER if overheard else listener, fact)
            case actions.Ask(npc, volunteers=fact) if fact:
                is_news = state.fact_level(fact) < min(Level.KNOWS_OF, state.npc_level(npc.id, fact))
                return is_news and self._may_tell(state, npc.id, fact)
            case actions.Converse(first, second, overheard, shares=shares):
                if not shares:
                    return meets or ("overhear" if overheard else "observe_conversation") in triggers
                return all(
                    self._is_unsettled(state, fact)
                    and any(self._may_tell(state, each.id, fact) for each in (first, second))
                    for fact in shares
                )
            case actions.Confront(npc):
                return bool(grounds(state, npc))
            case actions.Choose() | actions.Leave() | actions.WalkAway():
                return state.encounter is not None
            case actions.Learn(fact, level):
                return level > state.fact_level(fact) or fact in self.project.contradictions
            case actions.Set(npc_knows=changes):
                return all(
                    level < state.npc_level(npc, fact) for npc in changes for fact, level in changes[npc].items()
                )
        return True

    def _may_tell(self, state, teller, fact):
        return bool(state.npc_level(teller, fact)) and (
            teller == PLAYER or fact not in self.project.npcs[teller].secrets
        )

    def _is_unsettled(self, state, fact):
        return state.fact_level(fact) < Level.KNOWS_OF or fact in self.project.contradictions

    def _is_news(self, state, teller, hearer, fact):
        if hearer == PLAYER and fact in self.project.contradictions:
            return True
        return state.npc_level(hearer, fact) < min(Level.KNOWS_OF, state.npc_level(teller, fact))


def with_each_reply(scene, action):
    """Return the action once for each line that could answer it in this world."""
    if isinstance(action, actions.Choose):
        now = encounters.options_moment(scene)
        if not now or not any(each is action.line for each in options(now)):
            return []
        if not scene.project.replies_of(now.npc, action.line.id):
            return [action]
        encounters.say_option(turn := Turn(scene), action.line)
        replies = dialogue_odds(encounters.reply_moment(turn.state, action.line)).lines
        return [action._replace(say=each) for each in replies] or [action]
    if moment := MOMENTS.get(type(action)):
        replies = dialogue_odds(moment(encounters.approached(scene, action.npc), action.npc)).lines
        return [action._replace(say=each) for each in replies] or [action]
    return [action]


def partner(state, action):
    """Return the NPC in whose pool the step looks for a line, if it does."""
    if isinstance(action, actions.Choose):
        return state.encounter.npc
    return action.npc.id if type(action) in MOMENTS else None
