"""A simulation answers what it is asked, but a state that play cannot reach is worth a warning."""

from collections.abc import Iterator

from settled_reach_cli.analysis.simulate.moment import Simulation
from settled_reach_cli.engine.encounters import grounds, no_grounds
from settled_reach_cli.model.wording import did_you_mean, listing


def warnings_for(result: Simulation) -> Iterator[str]:
    state, asked, now = result.state, result.question, result.moment
    project = state.project
    if now and "npcs" in project.inferred and now.npc.id != now.npc.role and now.npc.role:
        yield (f"{now.npc.name} is taken to be a {now.npc.role}. As in the game, the pool is that whole role's.")
    if now and asked.confront and not grounds(state, now.npc):
        yield (f"In this state there are no grounds to confront {now.npc.name}. {no_grounds(state, now.npc)}")
    if asked.option and result.not_offered and not result.away:
        yield f"In this state {asked.option.id} is not on offer: it {', and it '.join(result.not_offered)}."
    if asked.location and now and now.npc.declared and not now.npc.goes_to(state.location):
        yield (f"{now.npc.name} never goes to {asked.location}, only to {listing(now.npc.locations)}.")
    elif (
        asked.location
        and state.location
        and state.location not in (places := {line.when.location or "" for line in project.lines})
        and not (now and state.location in now.npc.locations)
    ):
        yield (f"No line is set at {asked.location}. {did_you_mean(asked.location, places)}".strip())
    topics = {topic for line, _ in (*result.odds.weighted, *result.rejected) for topic in line.topics}
    for topic in (each for each in asked.topics if each not in topics):
        yield (f"No line here has the topic {topic}. {did_you_mean(topic, topics)}".strip())
