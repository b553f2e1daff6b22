"""A state and what is asked in it, as a row of cases.jsonl. The engine gives each answer."""

from typing import Any, NamedTuple

from settled_reach_cli.building.world import in_words
from settled_reach_cli.engine.conditions import Cue, Moment, moment
from settled_reach_cli.engine.selection import dialogue_odds, monologue_odds, options
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.vocabulary import PLAYER

Row = dict[str, Any]


class Exchange(NamedTuple):
    npc: str
    outcome: str | None = None

    def moment(self, state: State, topics: tuple[str, ...] = ()) -> Moment:
        return moment(state, state.project.npcs[self.npc], topics=topics, outcome=self.outcome)


def row(state: State, asked: Exchange | Cue, topics: tuple[str, ...] = ()) -> Row:
    reads = state.project.config.game.reads
    if isinstance(asked, Cue):
        odds = monologue_odds(state, asked)
        own: Row = {"kind": "monologue", "character": state.character, "trigger": asked.trigger}
        own["location"] = state.location
        if "npc" in reads:
            own["about"] = asked.about
    else:
        now = asked.moment(state, topics)
        odds, own = dialogue_odds(now), _dialogue(now)
    own["facts"] = _knowledge(state, PLAYER)
    known = {*state.standings, *state.minds, *state.mind().entities, *state.view} - {PLAYER}
    own["entities"] = {npc: _entity(state, npc) for npc in sorted(known)}
    if "once" in reads:
        own["spent"] = sorted(state.spent)
    if "played" in reads:
        own["played"] = sorted(state.played)
    own["expect"] = dict(sorted((line.id, weight) for line, weight in odds.weighted))
    return own


def _dialogue(now: Moment) -> Row:
    state, reads = now.state, now.state.project.config.game.reads
    own: Row = {
        "kind": "dialogue",
        "character": state.character,
        "npc": now.npc.id,
        "role": now.npc.role,
        "location": state.location,
        "phase": state.phase,
        "count": state.standing(now.npc.id).interactions,
        "mood": now.mood,
        "topics": now.topics,
        "situations": sorted(state.situations),
    }
    if "outcome" in reads:
        own["outcome"] = now.outcome
    if "speaker" in reads:
        own["options"] = sorted(line.id for line in options(now))
    return own


def _knowledge(state: State, who: str) -> dict[str, str]:
    return in_words({fact: state.level_of(entry) for fact, entry in state.mind(who).facts.items()})


def _entity(state: State, npc: str) -> Row:
    standing, reads = state.standing(npc), state.project.config.game.reads
    own: Row = {
        "relationship": standing.relationship,
        "confidence": str(state.entity_level(npc)),
        "attributes": {key: sorted(values) for key, values in sorted(standing.attributes.items()) if values},
    }
    if "entities" in reads:
        own.update(seen=standing.seen, in_view=state.in_view(npc))
    if "npc_knows" in reads:
        own["knows"] = _knowledge(state, npc)
    if "knows_that" in reads:
        own["known_to_know"] = sorted(standing.known_to_know)
    return own
