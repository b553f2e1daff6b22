"""What may be typed at the cursor."""

from collections.abc import Iterable

from lsprotocol import types

from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lsp.cursor import Cursor
from settled_reach_cli.lsp.ranges import Ranges
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import ANY_ROLE, PLAYER
from settled_reach_cli.model.wording import listing
from settled_reach_cli.scenarios.to_yaml import inline_yaml

_MOST = 1000  # beyond that, the editor asks again as the word grows


def completions(project: Project, cursor: Cursor, ranges: Ranges) -> types.CompletionList:
    offers = _keys(project, cursor) if cursor.on_key else _values(project, cursor)
    cut = len(offers) > _MOST
    names = [name for name in offers if cursor.word in name][:_MOST] if cut else list(offers)
    where = ranges.range(cursor.start, cursor.end)
    quoted = ranges.file.text[cursor.start - 1 : cursor.start] in ("'", '"')
    colon = ": " if cursor.on_key and not (cursor.has_colon or quoted) else ""
    items = [
        types.CompletionItem(
            name,
            kind=types.CompletionItemKind.Property if cursor.on_key else types.CompletionItemKind.Value,
            detail=" ".join(offers[name].split()) or None,
            sort_text=f"{index:04}",
            text_edit=types.TextEdit(where, (name if quoted or not cursor.kind else inline_yaml(name)) + colon),
        )
        for index, name in enumerate(names)
    ]
    return types.CompletionList(cut, items)


def _plain(names: Iterable[str]) -> dict[str, str]:
    return dict.fromkeys(names, "")


def _keys(project: Project, cursor: Cursor) -> dict[str, str]:
    offers = {key: schema_node.description for key, schema_node in cursor.schema_node.properties.items()} | _names(
        project, cursor.kind
    )
    return {key: detail for key, detail in offers.items() if key not in cursor.siblings}


def _values(project: Project, cursor: Cursor) -> dict[str, str]:
    schema_node, key = cursor.schema_node, cursor.keys[-1] if cursor.keys else ""
    if key in ("id", "aliases"):
        return {}  # a new name belongs here
    if key in ("location", "locations"):
        places = {place for npc in project.npcs.values() for place in npc.locations}
        return _plain(sorted(places.union(line.when.location for line in project.lines if line.when.location)))
    if key == "tags":
        return _plain(sorted({tag for line in project.lines for tag in line.tags}))
    if key == "value" and "entity_attributes" in cursor.keys:
        return _plain(_attribute_values(project, cursor.siblings.get("key", "").strip("\"'")))
    offers = (
        _names(project, cursor.kind)
        | _plain(schema_node.choices)
        | _plain([PLAYER] if schema_node.kind == "teller" else [])
    )
    return offers | _plain(["true", "false"] if "boolean" in schema_node.types else [])


def _attribute_values(project: Project, key: str) -> list[str]:
    declared = project.attributes[key].values if key in project.attributes else ()
    pairs = (each.partition("=") for each in project.used_names("attribute"))
    return list(declared) or sorted({value for name, _, value in pairs if name == key})


def _names(project: Project, kind: str | None) -> dict[str, str]:
    match kind:
        case "fact":
            return {fact.id: fact.description for fact in project.facts.values()}
        case "npc":
            return {name: npc.name for npc in project.npcs.values() for name in (npc.short, *npc.aliases, npc.id)}
        case "role":
            roles = {role: listing((npc.name for npc in npcs), most=3) for role, npcs in project.roles.items() if role}
            return roles | {ANY_ROLE: "Every NPC"}
        case "line":
            return {line.id: line.text for line in project.lines}
        case "event":
            return {event.id: event.description for event in project.events.values()}
        case "item":
            return _names(project, "event") | _names(project, "line")
        case "character":
            return _plain(project.characters)
        case "triangle":
            return _plain(project.triangles)
        case "rule":
            return {name: rule.summary for name, rule in all_rules().items()}
        case None:
            return {}
    # Where nothing is declared, as with topics, what other lines use is the vocabulary.
    return _plain(project.known.get(kind) or sorted(project.used_names(kind)))
