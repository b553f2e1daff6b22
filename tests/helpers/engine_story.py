"""A tiny story to try the engine's mechanics on, through the public API."""

from helpers.project import HERO, facts, line, npc

import settled_reach_cli as sr


def stage(desk, assumed=None, engine=None, seed=0, **sections):
    """Ada, Bo and Cy, and the facts world.a to world.d, unless `sections` says otherwise."""
    defaults = {
        "npcs": [npc("ada"), npc("bo"), npc("cy")],
        "characters": HERO,
        "facts": facts("a", "b", "c", "d"),
        "lines": [line("hello")],
    }
    desk.story(**defaults | sections)
    desk.write("sr.yaml", {"assumed": assumed or {}})
    story = sr.load(desk.root)
    assert not story.lint(select=["schema", "unknown-key", "unknown-fact", "unknown-npc"])
    return story.start(engine=engine, seed=seed)


def after(play, *steps):
    for step in steps:
        play = play.step(step)
    return play


def holds(play, **expect):
    """Fails with what was found instead."""
    return bool(play.step({"expect": expect}))


def rows(play, kind):
    return [each for each in play.happened if each.kind == kind]


def played(play):
    return [each.line_id for each in play.happened if each.line_id]


def learn(topic, level="knows_of"):
    return {"learn": {"fact_id": f"world.{topic}", "confidence": level}}


def tell(teller, listener, topic, **more):
    return {"tell": {"from": teller, "to": listener, "fact_id": f"world.{topic}", **more}}


def hero(**more):
    return [{"id": "hero", **more}]
