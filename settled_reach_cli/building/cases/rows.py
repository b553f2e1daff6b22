"""A state and what is asked in it, as a row of cases.jsonl. The engine gives each answer."""

from typing import Any, NamedTuple

from settled_reach_cli.building.world import in_words
from settled_reach_cli.engine.conditions import Cue, Moment, moment
from settled_reach_cli.engine.selection import dialogue_odds, monologue_odds, options
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import next_automatic
from settled_reach_cli.model.gate_places import placed
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import PLAYER

Row = dict[str, Any]


class Exchange(NamedTuple):
    npc: str
    outcome: str | None = None
    last: str | None = None  # the line that was just said
    is_reply: bool = False  # that was an option, which the NPC is to answer

    def moment(self, state: State, topics: tuple[str, ...] = ()) -> Moment:
        now = moment(state, state.project.npcs[self.npc], topics=topics, outcome=self.outcome, last=self.last)
        return now._replace(is_reply=self.is_reply)


def _needed(project: Project) -> frozenset[str]:
    """Return the features whose part of the state a row gives. NPCs and events may use any gate, read or not."""
    blocks = (each.gates for group in (project.npcs.values(), project.automatic_events) for each in group)
    keys = {each.gate.key for block in blocks for each in placed(block)}
    return project.config.game.reads | keys | ({"played"} if project.automatic_events else set())


def row(state: State, asked: Exchange | Cue | None, topics: tuple[str, ...] = ()) -> Row:
    """Return the row. With nothing `asked`, it says which automatic event happens next."""
    reads = state.project.cached(_needed)
    own: Row
    if asked is None:
        event = next_automatic(state)
        own = {"kind": "automatic", "character": state.character, "location": state.location}
        weights = {event.id: 1} if event else {}
    elif isinstance(asked, Cue):
        own = {"kind": "monologue", "character": state.character, "trigger": asked.trigger, "location": state.location}
        if "npc" in reads:
            own["about"] = asked.about
        weights = {line.id: weight for line, weight in monologue_odds(state, asked).weighted}
    else:
        now = asked.moment(state, topics)
        own, weights = _dialogue(now), {line.id: weight for line, weight in dialogue_odds(now).weighted}
    own["facts"] = _knowledge(state, PLAYER)
    known = {*state.standings, *state.minds, *state.mind().entities, *state.view} - {PLAYER}
    own["entities"] = {npc: _entity(state, npc) for npc in sorted(known)}
    if "once" in reads:
        own["spent"] = sorted(state.spent)
    if "played" in reads:
        own["played"] = sorted(state.played)
    if "since" in reads or "cooldown" in reads:
        own["minutes"] = {item: state.minutes_since(item) for item in sorted(state.played)}
    if "variables" in reads:
        own["variables"] = dict(sorted(state.variables.items()))
    own["expect"] = dict(sorted(weights.items()))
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
    if "replies" in reads:
        own.update(last=now.last, is_reply=now.is_reply)
    if "presence" in reads:
        own["present"] = state.is_present(now.npc)
    if "speaker" in reads:
        own["options"] = sorted(line.id for line in options(now))
    return own


def _knowledge(state: State, who: str) -> dict[str, str]:
    return in_words({fact: state.level_of(entry) for fact, entry in state.mind(who).facts.items()})


def _entity(state: State, npc: str) -> Row:
    standing, reads = state.standing(npc), state.project.cached(_needed)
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
