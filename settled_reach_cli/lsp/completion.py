"""What may be typed at the cursor."""

from collections.abc import Iterable

from lsprotocol import types

from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.loading.yaml.writing import inline_yaml
from settled_reach_cli.lsp.cursor import Cursor, under_dash
from settled_reach_cli.lsp.folders import Ranges
from settled_reach_cli.lsp.navigation import words_of
from settled_reach_cli.model.project import ITEMS, Project
from settled_reach_cli.model.vocabulary import ANY_ROLE, PLAYER
from settled_reach_cli.model.wording import listing

_MOST = 1000  # beyond that, the editor asks again as the word grows
_NEW_NAMES = ("id", "aliases")
_PLACES = ("location", "locations")
_ROW = 40  # characters that fit in a row of the list; a longer detail would cut the name short
_SUGGEST = types.Command("Suggest values", "editor.action.triggerSuggest")


def completions(project: Project, cursor: Cursor, ranges: Ranges, can_reopen: bool) -> types.CompletionList:
    """Return what may be typed. `can_reopen` says that the editor can be told to list a key's values next."""
    places = [("", cursor)]
    if item := under_dash(ranges.file, cursor, project.config):
        places = [(item.padding, item.cursor), *(places if item.may_end_list else ())]
    items: dict[str, types.CompletionItem] = {}
    is_cut = False
    where = ranges.range(cursor.start, cursor.end)
    quoted = ranges.file.text[cursor.start - 1 : cursor.start] in ("'", '"')
    for padding, place in places:
        offers = _keys(project, place) if place.on_key else _values(project, place)
        cut = len(offers) > _MOST
        is_cut |= cut
        colon = ": " if place.on_key and not (place.has_colon or quoted) else ""
        for name in [name for name in offers if place.word in name][:_MOST] if cut else offers:
            about = " ".join(offers[name].split())
            if name in place.schema_node.properties:
                about = about.replace("`", "")  # the schema's own words, shown as plain text
            written = name if quoted or not (place.kind or _variable_at(place)) else inline_yaml(name)
            offer = types.CompletionItem(
                name,
                kind=types.CompletionItemKind.Property if place.on_key else types.CompletionItemKind.Value,
                sort_text=f"{len(items):04}",
                text_edit=types.TextEdit(where, padding + written + colon),
                command=_SUGGEST if can_reopen and colon and _has_values(place, name) else None,
            )
            if len(name) + len(about) <= _ROW:
                offer.detail = about or None
            else:
                offer.documentation = about or None
            items.setdefault(name, offer)
    return types.CompletionList(is_cut, list(items.values()))


def _has_values(cursor: Cursor, key: str) -> bool:
    """Return whether the key's value is chosen from a list, rather than written freely or made of more keys."""
    node = cursor.schema_node.child(key)
    if node is None or (node.is_mapping and not node.takes_name) or key in _NEW_NAMES:
        return False
    return bool(node.kind or node.choices) or "boolean" in node.types or key in (*_PLACES, "tags", "is", "set")


def _plain(names: Iterable[str]) -> dict[str, str]:
    return dict.fromkeys(names, "")


def _keys(project: Project, cursor: Cursor) -> dict[str, str]:
    offers = {key: node.description for key, node in cursor.schema_node.properties.items()}
    offers |= _names(project, cursor.kind)
    return {key: detail for key, detail in offers.items() if key not in cursor.siblings}


def _values(project: Project, cursor: Cursor) -> dict[str, str]:
    schema_node, key = cursor.schema_node, cursor.keys[-1] if cursor.keys else ""
    if key in _NEW_NAMES:
        return {}
    if key in _PLACES:
        places = {place for npc in project.npcs.values() for place in npc.locations}
        places.update(event.location for event in project.events.values() if event.location)
        return _plain(sorted(places.union(line.when.location for line in project.lines if line.when.location)))
    if key == "tags":
        return _plain(sorted({tag for line in project.lines for tag in line.tags}))
    if key == "replies_to":
        return {line.id: line.text for line in project.lines if not line.is_monologue}
    if cursor.keys[-2:] == ("steps", "event"):
        return {event.id: event.description for event in project.events.values() if not event.automatic}
    if variable := project.variables.get(_variable_at(cursor)):
        return _plain(() if variable.numbers else map(str, variable.values))
    if key == "value" and "entity_attributes" in cursor.keys:
        return _plain(_attribute_values(project, cursor.siblings.get("key", "").strip("\"'")))
    offers = _names(project, cursor.kind) | _plain(schema_node.choices)
    offers |= _plain([PLAYER] if schema_node.kind == "teller" else [])
    return offers | _plain(["true", "false"] if "boolean" in schema_node.types else [])


def _variable_at(cursor: Cursor) -> str:
    """Return the variable one of whose values stands at the cursor, if any."""
    match cursor.keys:
        case ("steps", _, "variables", name):
            return name
        case ("variables", "start"):
            return cursor.siblings.get("id", "").strip("\"'")
        case (*_, "variables", "is" | "set"):
            return cursor.siblings.get("variable", "").strip("\"'")
    return ""


def _attribute_values(project: Project, key: str) -> list[str]:
    declared = project.attributes[key].values if key in project.attributes else ()
    pairs = (each.partition("=") for each in project.used_names("attribute"))
    return list(declared) or sorted({value for name, _, value in pairs if name == key})


def _names(project: Project, kind: str | None) -> dict[str, str]:
    match kind:
        case "npc":
            return {name: npc.name for npc in project.npcs.values() for name in (npc.short, *npc.aliases, npc.id)}
        case "role":
            roles = {role: listing((npc.name for npc in npcs), most=3) for role, npcs in project.roles.items() if role}
            return roles | {ANY_ROLE: "Every NPC"}
        case "rule":
            return {name: rule.summary for name, rule in all_rules().items()}
        case None:
            return {}
    if kind in ITEMS:
        return {name: words_of(item) for name, item in ITEMS[kind](project).items()}
    # Where nothing is declared, as with topics, what other lines use is the vocabulary.
    return _plain(project.known.get(kind) or sorted(project.used_names(kind)))
