"""A key is missing, or a value or a file's name has the wrong type or spelling.

Access, trust, levels, relationships and situations are closed lists, and the game reads only their exact spelling.
Moods, triggers and declared topics are open, but a near miss of a known one is taken for a typo. The id of a line, an
event or a promise must be able to name a file on every system. A file that is plainly sr's must have a name that sr
reads: `sr.yaml`, not `sr.yml`. A variable takes only the values of its `range` or `states`, an NPC's line replies only
to an option and an option only to an NPC's line, an option has no `priority` or `weight`, and no step names an
automatic event.
"""

from collections.abc import Iterator
from typing import Any

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO
from settled_reach_cli.lint.file_names import items_that_name_files, unfit_names
from settled_reach_cli.lint.rule import (
    Problems,
    Rule,
    all_rules,
    from_loading,
    line_id,
    mentions_of,
    near_misses,
    nearest_to_each,
    respelling,
)
from settled_reach_cli.model.blocks import placed
from settled_reach_cli.model.content import DEFAULT_PRIORITY, Line, LineOrEvent, Scenario
from settled_reach_cli.model.gates import Block, Data
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.variables import Fault, StoryVariable, as_tuple, as_value
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, respelt, shown

BAD = HELLO.replace("[public]", "[Public]")
GOOD = HELLO
_FOR_STATES = {"at_least": "is", "at_most": "is", "add": "set"}  # each key for numbers, with what states take
Faults = Iterator[tuple[Origin, Fault]]


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    yield from from_loading("schema")(analysis)
    yield from _mismatches(project)
    for kind, items in items_that_name_files(project).items():
        for name, message, cure in unfit_names(items):
            yield RULE.problem(items[name].origin.at("id"), message, cure, name if kind == "line" else None)
    for kind in ("mood", "trigger", "topic"):
        known = project.known[kind]
        otherwise = f"If it really is another {kind}, declare it under `vocabulary` in sr.yaml."
        yield from _misspelt(project, kind, near_misses(project.used_names(kind).difference(known), known), otherwise)
    unknown = project.used_names("character") - project.characters.keys() - project.unread_words("characters")
    otherwise = f"The characters are {listing(project.characters)}."
    yield from _misspelt(project, "character", nearest_to_each(unknown, project.characters), otherwise)
    unknown = project.used_names("rule") - all_rules().keys()
    yield from _misspelt(project, "rule", nearest_to_each(unknown, all_rules()), "`sr rule` lists them.")


def _misspelt(project: Project, kind: str, meant: dict[str, str], otherwise: str) -> Problems:
    for mention in mentions_of(project, kind, meant):
        name, best = mention.name, meant[mention.name]
        message = f"{shown(name)} is not a known {kind}."
        cure = f"Did you mean `{best}`? {otherwise}" if best else otherwise
        if best and respelt(name, [best]):
            message, cure = f"The game reads `{best}`, not {shown(name)}.", f"Write `{best}`."
        fix = respelling(project, mention, best)
        yield RULE.problem(mention.origin, message, cure, mention.line_id, fix=fix, subject=name)


def _mismatches(project: Project) -> Problems:
    """Yield the values that fit the schema, but not the variable, line or event that they are about."""
    items: list[LineOrEvent] = [*project.lines, *project.events.values()]
    for item in project.with_varied_gates:
        found = _in_block(project, item.gates, item.origin.at("prerequisites"))
        yield from (RULE.problem(place, *fault, line_id(item)) for place, fault in found)
    for item in [each for each in items if each.effects.variables]:
        for index, change in enumerate(item.effects.variables):
            found = _in_entry(project, change.as_written(), item.origin.at("effects", "variables", index))
            yield from (RULE.problem(place, *fault, line_id(item)) for place, fault in found)
    yield from (RULE.problem(place, *fault) for place, fault in _elsewhere(project))
    for line in [each for each in project.lines if each.when.by_player or each.when.replies_to]:
        yield from _in_exchange(project, line)


def _elsewhere(project: Project) -> Faults:
    for npc in project.npcs.values():
        if npc.origin:
            yield from _in_block(project, npc.gates, npc.origin.at("prerequisites"))
    for promise in project.promises.values():
        for key, block in promise.blocks.items():
            yield from _in_block(project, block, promise.origin.at(key))
        if unspoken := project.unspoken(promise):
            message = f"No NPC says {listing(unspoken, 'or')}, so `by` cannot go with it."
            yield promise.origin.key("by"), (message, "Delete `by`, or name only NPCs' lines under `never`.")
    for scenario in project.scenarios:
        yield from _in_scenario(project, scenario)


def _in_block(project: Project, block: Block, origin: Origin) -> Faults:
    for gate, holder, index, _ in placed(block):
        if not gate.is_simple or not (gate.variables or gate.timers):
            continue
        entry: Any = gate.as_written()
        place = origin.at(*holder, gate.key, index)
        found = list(_in_entry(project, entry, place)) if gate.variables else []
        yield from found
        if not found and gate.excludes(gate):
            yield place, _never_holds(entry)


def _never_holds(entry: Data) -> Fault:
    if "under" in entry:
        return (
            f"No time is at least {entry['at_least']} and under {entry['under']} minutes ago.",
            "Make `under` greater than `at_least`.",
        )
    keys = listing(shown(key) for key in entry if key != "variable")
    return (
        f"No value of {entry['variable']} meets its {keys} at once.",
        "Change one of them. For one or the other, write a block for each under `any_of`.",
    )


def _in_entry(project: Project, entry: Data, origin: Origin) -> Faults:
    """Yield what is wrong in one test or change of a variable."""
    if not (variable := _declared(project, entry["variable"])):
        return
    if not variable.numbers and (key := next((key for key in entry if key in _FOR_STATES), None)):
        message = f"{variable.id} has states, not numbers, so it takes no `{key}`."
        yield origin.key(key), (message, f"Write `{_FOR_STATES[key]}:`, with {listing(variable.values, 'or', 12)}.")
        return
    for key in [key for key in entry if key not in ("variable", "add")]:
        for index, value in enumerate(as_tuple(entry[key])):
            if fault := variable.fault_in(value):
                yield origin.at(key, index), fault


def _declared(project: Project, name: str) -> StoryVariable | None:
    """Return the variable, unless it is unknown or given twice, which other rules report."""
    is_repeated = any(each[:2] == ("variables", name) for each in project.repeats)
    return None if is_repeated else project.variables.get(name)


def _in_scenario(project: Project, scenario: Scenario) -> Faults:
    for index, step in enumerate(scenario.steps):
        origin = scenario.origin.at("steps", index)
        if (event := project.events.get(step.get("event", ""))) and event.automatic:
            cure = "Take the steps that make its prerequisites hold, such as a `wait`. Or remove its `automatic`."
            yield origin.at("event"), (f"{event.id} is automatic, so no step can make it happen.", cure)
        for verb in ("set", "expect"):
            values: dict[str, Any] = step.get(verb, {}).get("variables", {})
            for name, value in values.items():
                if (variable := _declared(project, name)) and (fault := variable.fault_in(as_value(value))):
                    yield origin.at(verb, "variables", name), fault


def _in_exchange(project: Project, line: Line) -> Problems:
    ranks = {"priority": line.priority != DEFAULT_PRIORITY, "weight": line.weight is not None}
    for key in [key for key, is_given in ranks.items() if is_given and line.when.by_player]:
        message = f"`{key}` does nothing on an option: the player is offered every one that can be said."
        yield RULE.problem(line.origin.key(key), message, "Delete it, or move it to the NPC's reply.", line.id)
    for index, name in enumerate(line.when.replies_to):
        if name not in project.lines_by_id or project.is_in_doubt(name) or project.can_reply(line, name):
            continue
        other, place = project.lines_by_id[name], line.origin.at("replies_to", index)
        if other.is_monologue or other.when.by_player == line.when.by_player:
            yield RULE.problem(place, *_wrong_kind(line, other), line.id)
        elif not project.unread_words("npcs"):
            ours, theirs = (listing((npc.name for npc in project.speakers_of(x)), "or", 3) for x in (line, other))
            message = f"This belongs to a talk with {ours}, and {name} to one with {theirs}."
            severity = Severity.WARNING if "npcs" in project.inferred else None
            yield RULE.problem(place, message, "Give both the same `npc` or `role`.", line.id, severity)


def _wrong_kind(line: Line, other: Line) -> Fault:
    later = f"To have it come some time after {other.id}, write `prerequisites: {{played: {other.id}}}`."
    if other.is_monologue:
        return f"{other.id} is a thought, which nobody can reply to.", later
    if line.when.by_player:
        return f"An option replies only to an NPC's line, and {other.id} is an option.", f"Name the NPC's line. {later}"
    return (
        f"An NPC's line replies only to an option, and {other.id} is an NPC's line.",
        f"If the player says one of the two, give it `speaker: player`. {later}",
    )


RULE = Rule("schema", Severity.ERROR, __doc__, BAD, GOOD, check)
