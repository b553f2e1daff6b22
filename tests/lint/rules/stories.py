"""Pieces of story that the cases of several rules share."""

from helpers.project import HERO, facts, grants, line, needs, npc

TWO_CHARACTERS = [*HERO, {"id": "rival"}]
STATES = ("unknown", "known", "friendly", "person_of_interest", "hostile")
SUSPECTS_A = needs(a="suspects")


def relationship(state, target="ada"):
    return {"relationship": {"target": target, "state": state}}


def attribute(key, value="x"):
    return {"entity_attributes": {"entity": "ada", "key": key, "value": value}}


def greeting(id, access, **more):
    return line(id, access=access, situation="greeting", **more)


def reply(id, **more):
    return line(id, **{"situation": "confrontation", **more})


def grants_a(id, level="knows_of", **more):
    return line(id, grants=grants(a=level), **more)


X_NEEDS_A = line("x", prerequisites=needs(a="knows_of"))
OPPOSITES = [*facts("a", contradicts="world.b"), *facts("b")]
LIE = line("x", lie=True, grants=grants(a="knows_of"))
SECRETIVE = [npc("ada", secrets="world.a")]
