"""What a name or a key means, as Markdown in which a writer's words stay words."""

import re
from collections.abc import Iterable, Iterator

from settled_reach_cli.analysis.plain_words import Naming, results, sentences, when_it_plays
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lsp.cursor import Cursor
from settled_reach_cli.lsp.diagnostics import as_written, verdict
from settled_reach_cli.lsp.navigation import kind_meant
from settled_reach_cli.model.content import Character, Event, Fact, Line, Npc
from settled_reach_cli.model.features import unread_features
from settled_reach_cli.model.gates import Block
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.variables import StoryVariable
from settled_reach_cli.model.wording import as_text, listing, plural
from settled_reach_cli.output.terminal import visible

# An underscore inside a word is no emphasis, and some editors would show its backslash.
_MARKUP = re.compile(r"[\\`*\[\]<>&~|$#@]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)]|:(?=//)|(?<=www)\.")
_CODE = re.compile(r"(?<!`)(`[^`]+`)(?!`)")


def _escaped(text: str) -> str:
    return _with_backslashes(visible(" ".join(text.split())))


def _with_backslashes(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _advice(label: str, text: str) -> str:
    """Return a row of sr's own words, in which backticks mark what to type."""
    parts = _CODE.split(visible(" ".join(text.split())))
    words = "".join(part if index % 2 else _with_backslashes(part) for index, part in enumerate(parts))
    return f"**{_escaped(label)}** {words}".rstrip()


def _row(label: str, text: str) -> str:
    return f"**{_escaped(label)}** {_escaped(text)}".rstrip()


def _listed(label: str, names: Iterable[str]) -> str:
    """Return a row of the first few names, or nothing if there are none."""
    listed = listing(names, most=6)
    return listed and _row(label, listed + ".")


def hover_text(analysis: Analysis, cursor: Cursor) -> str:
    return "\n\n".join(row for row in _about(analysis, cursor) if row)


def _about(analysis: Analysis, cursor: Cursor) -> Iterable[str]:
    project, word = analysis.project, cursor.word
    match kind_meant(project, cursor.kind, word):
        case "line" if word in project.lines_by_id:
            return _line(analysis, project.lines_by_id[word])
        case "line" if any(each.id == word for each in project.unread):
            return [_row(word, "cannot be read yet. Mend its errors to see when it plays.")]
        case "fact" if word in project.facts:
            return _fact(project, project.facts[word])
        case "npc" if word in project.npc_ids:
            return _npc(project, project.npc(word))
        case "event" if word in project.events:
            return _event(analysis, project.events[word])
        case "variable" if word in project.variables:
            return _variable(project, project.variables[word])
        case "role" if word in project.roles:
            return [_row(word, "is the role of " + listing((npc.name for npc in project.roles[word]), most=8) + ".")]
        case "rule" if word in all_rules():
            return [f"**{word}** {all_rules()[word].summary}", all_rules()[word].explanation]
    if cursor.on_key:
        node = cursor.schema_node.properties.get(word)
        choices = f"Values: {listing(node.choices, 'or')}." if node and node.choices else ""
        return [_advice(word, node.description), _escaped(choices)] if node else []
    return [_advice(cursor.keys[-1], cursor.schema_node.description)] if word in cursor.schema_node.choices else []


def _line(analysis: Analysis, line: Line) -> Iterator[str]:
    project = analysis.project
    yield _row(f"{project.speaker_name(line) or line.id}:", line.text)
    yield _escaped(when_it_plays(project, line))
    yield from _outcome(analysis, line)
    unread = [feature for feature in unread_features(project) if feature.users(project, [line])]
    for feature in unread:
        yield _advice("Not in the game.", f"It does not read `{feature.name}`. {feature.effect(project, line)}")
    if not unread and not analysis.cause(line):
        yield _escaped(
            f"Lint finds nothing that stops it{as_written(project)}. For a playthrough, run: sr why {line.id}"
        )


def _event(analysis: Analysis, event: Event) -> Iterator[str]:
    yield _row(event.id, event.description)
    if event.automatic:
        yield "It happens by itself, once."
    if event.location:
        yield _row("Only at", event.location + ".")
    if event.cooldown:
        yield _row("Cooldown", plural(event.cooldown, "minute") + ".")
    if event.gates:
        yield _row("Needs", _gates(analysis.project, event.gates))
    yield _escaped(as_text(results(analysis.project, event)))
    yield from _outcome(analysis, event)


def _gates(project: Project, gates: Block) -> str:
    return as_text(sentences(gate.in_words(project.cached(Naming)) for gate in gates))


def _outcome(analysis: Analysis, item: Line | Event) -> Iterator[str]:
    yield _listed("Answered by", (each.id for each in analysis.project.replies.get(item.id, ())))
    if cause := analysis.cause(item):
        yield _advice(verdict(analysis.project, cause), f"{cause.message} {cause.help}")


def _fact(project: Project, fact: Fact) -> Iterator[str]:
    yield _row(fact.id, fact.description)
    holders: list[Character | Npc] = [*project.characters.values(), *project.npcs.values()]
    nested = project.nested_facts.get(fact.id, ())
    present = (npc for npc in project.npcs.values() if any(fact.id in gate.facts for gate in npc.gates))
    givers = [each.id for each in project.granted_by.get(fact.id, ())]
    yield _listed("Known from the start by", (project.name_of(each.id) for each in holders if fact.id in each.knows))
    yield _listed("Granted by", givers + ["the game"] * fact.external)
    yield _listed("Needed by", (each.id for each in project.needed_by.get(fact.id, ())))
    yield _listed("May open", dict.fromkeys(item.id for item, _, helps in nested if helps))
    yield _listed("May close", dict.fromkeys(item.id for item, _, helps in nested if not helps))
    yield _listed("Decides the presence of", (npc.name for npc in present))
    yield _listed("In the promises", (each.id for each in project.promises_on.get(fact.id, ())))
    yield _listed("Contradicts", project.contradictions.get(fact.id, ()))


def _variable(project: Project, variable: StoryVariable) -> Iterator[str]:
    name, numbers = variable.id, variable.numbers
    yield _row(name, variable.description)
    values = (
        f"A number from {numbers[0]} to {numbers[-1]}" if numbers else f"One of {listing(variable.values, 'or', 12)}"
    )
    yield _escaped(f"{values}. It starts as {variable.start}.")
    items: list[Line | Event] = [*project.lines, *project.events.values()]
    changers = [each.id for each in items if any(change.variable == name for change in each.effects.variables)]
    yield _listed("Changed by", changers + ["the game"] * variable.external)
    gated = (each for group in (project.gated, project.npcs.values(), project.promises.values()) for each in group)
    yield _listed("Tested by", (each.id for each in gated if any(name in gate.variables for gate in each.gates)))


def _npc(project: Project, npc: Npc) -> Iterator[str]:
    yield _row(npc.name, f"({npc.id})" if npc.origin else f"({npc.id}, inferred from how the lines are named)")
    if npc.role:
        places = f", at {listing(npc.locations, 'or')}" if npc.locations else ""
        yield _escaped(f"Role {npc.role}{places}, with {plural(len(project.dialogue_of(npc)), 'line')} to draw on.")
    if npc.origin:
        yield _escaped(f"Tier {npc.tier}, {npc.tolerance} tolerance, {npc.gossip} gossip.")
    if npc.gates:
        yield _row("To be there, needs", _gates(project, npc.gates))
    yield _listed("Secrets", npc.secrets)
