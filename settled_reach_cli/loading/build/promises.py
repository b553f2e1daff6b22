"""A promise from its entry, whose keys must go together in one of three ways."""

from settled_reach_cli.model.content import Promise
from settled_reach_cli.model.gate import Data, NpcId
from settled_reach_cli.model.gates import read_block
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.values import as_tuple

_MOMENTS = ("before", "after")


def build_promise(data: Data, origin: Origin, npc: NpcId) -> Promise | Problem:
    """Return the promise, or what is wrong with its keys."""
    if problem := _mismatch(data, origin):
        return problem
    before, after, can_always = (
        read_block(data[key], npc) if key in data else None for key in (*_MOMENTS, "can_always")
    )
    characters, never = (tuple(dict.fromkeys(as_tuple(data.get(key)))) for key in ("characters", "never"))
    return Promise(data["id"], origin, data.get("description", ""), characters, never, before, after, can_always)


def _mismatch(data: Data, origin: Origin) -> Problem | None:
    moments = [key for key in data if key in _MOMENTS]
    if "never" in data and "can_always" in data:
        place = origin.key([key for key in data if key in ("never", "can_always")][-1])
        message = "This promise has both `never` and `can_always`."
        cure = "Make it two promises, each with an id of its own."
    elif "can_always" in data and moments:
        place = origin.key(moments[0])
        message = f"`{moments[0]}` goes with `never`, not with `can_always`."
        cure = "Delete it. `can_always` is held to from the start."
    elif "can_always" in data:
        return None
    elif "never" not in data:
        place = origin.at("id")
        message = "This promise has no `never` or `can_always`, so it promises nothing."
        cure = "Add `never:`, with the id of a line or an event." if moments else "Add `can_always: {played: ...}`."
    elif not moments:
        place = origin.key("never")
        message = "This `never` has no `before` or `after` to say when."
        cure = "Add one, with a block: `before: {facts: [{fact_id: ...}]}`, or `after: {played: ...}`."
    elif len(moments) > 1:
        place = origin.key(moments[1])
        message = "This promise has both `before` and `after`."
        cure = "Make it two promises, one with each."
    else:
        return None
    return Problem("schema", place, message, cure)
