"""A line or fact is written in a form that the game's YAML loader refuses or misreads.

`sr` forgives more than the game, which loads with Rust's serde_yaml. This rule reports what version 0.8 or 0.9 would
get wrong. The game drops `<<` in silence, and any gate with it. It knows NPCs only by their full ids, and takes no
role, location or character from sr.yaml or an NPC's entry. It refuses a file for one item in place of a list, a list in
place of one `relationship`, a missing `min_confidence`, `5.0` or `05` for 5, `True` for `true`, a second document, a
byte-order mark, UTF-16, and a few rarer forms. Anchors and `*aliases` for whole values are read, and so are `role`,
`location` and `character` beside `lines:`. `sr lint --fix` mends most findings. With `game: {loads: build}` in sr.yaml
there are none, since `sr build` writes everything out in full.
"""

import re
from collections import defaultdict

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import PILOT, says
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.loading import loose_forms
from settled_reach_cli.loading.loose_forms import Edits, loose_syntax, may_be_loose
from settled_reach_cli.loading.positions import exact_node, has_syntax_faults, tree_of
from settled_reach_cli.loading.yaml.cached_file import cached
from settled_reach_cli.loading.yaml.edits import is_written_out, pair_added, respelling, separator
from settled_reach_cli.loading.yaml.nodes import Node, find
from settled_reach_cli.loading.yaml.scalars import write_scalar
from settled_reach_cli.model.blocks import KINDS_BY_KEY
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.features import FEATURES, role_of
from settled_reach_cli.model.problems import Edit, Fix, Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Loose, Origin, SourceFile, Span
from settled_reach_cli.model.vocabulary import ANY_ROLE, Severity
from settled_reach_cli.model.wording import listing

BAD = PILOT + says("pilot_hello", "Mind the ropes.").replace("[public]", "public")
GOOD = BAD.replace("public", "[public]")
_REFUSED = "so it would refuse this file, and the player would get nothing from it."
# Each form: what the game would make of it, and the cure.
FORMS = {
    "merge": (
        "The game drops `<<`, and {keys} with it. {effect}",
        "Write the keys out. An alias for a whole value, as in `prerequisites: *gates`, is read.",
    ),
    "one item": (f"The game needs a list for `{{key}}`, {_REFUSED}", "Make it a list of one."),
    "relationship in a list": (
        f"The game takes one `relationship`, not a list, {_REFUSED}",
        "Write the gate without the list, or remove an empty one.",
    ),
    "no list": (f"The game needs a list for `{{key}}`, {_REFUSED}", "Write `[]` after it."),
    "no level": (f"The game has no default `min_confidence`, {_REFUSED}", "Add `min_confidence: suspects`."),
    "number": (
        f"The game does not take `{{typed}}` for a whole number, {_REFUSED}",
        "Write plain digits, with no point or leading zero.",
    ),
    "boolean": (f"The game takes only `true` or `false`, not `{{typed}}`, {_REFUSED}", "Write it in small letters."),
    "alias": (
        "The game knows NPCs only by their full ids, so it would take `{typed}` for a stranger. {effect}",
        "Write `{value}`.",
    ),
    "role": ("{effect}", "Write `role: {value}` in this file."),
    "location": (
        "The game does not read sr.yaml, so the player would get {lines} anywhere, not only at `{value}`.",
        "Write `location: {value}` in this file.",
    ),
    "character": (
        "The game does not read sr.yaml, so nobody would think {lines}.",
        "Write `character: {value}` in this file.",
    ),
    "npc": (
        "The game takes no default for `npc`, so it would not keep {lines} to {value}.",
        "Write `npc: {value}` on each line.",
    ),
    "null": (
        "sr takes `{typed}` for a name, but the game takes it for no {keys} at all. {effect}",
        "Remove the key, or put the name in quotes.",
    ),
    "documents": (
        f"The game reads one document to a file, {_REFUSED}",
        "Remove the `---` and join the parts, or give each its own file.",
    ),
    "escape": (f"The game does not know the escape `{{typed}}`, {_REFUSED}", "Type the character itself."),
    "sign": (
        f"In brackets or braces, the game takes the `?` or `:` of `{{typed}}` for syntax, {_REFUSED}",
        "Put it in double quotes.",
    ),
    "line break": (
        "The game takes an invisible line separator here for the row's end, and would misread or refuse this file.",
        "Delete it. In double quotes, `\\n` is a line break.",
    ),
    "anchor": (
        "`{typed}` is set more than once, so the game would take its aliases for the next anchor in the file.",
        "Give each anchor its own name.",
    ),
    "tab": (f"The game does not allow a tab here, {_REFUSED}", "Delete the tab."),
    "wrapped list": (
        f"The game takes an item that stands right under its key for another key, {_REFUSED}",
        "Indent the item further.",
    ),
    "line ends": (
        f"The game does not read rows that end in a carriage return alone, {_REFUSED}",
        "Save the file with LF or CRLF line ends.",
    ),
    "bom": (
        "The game takes this file's byte-order mark for text, so the player would lose its first key, or all of it.",
        "Save it as UTF-8 without a byte-order mark (BOM).",
    ),
    "encoding": (
        f"The game reads only UTF-8, not {{typed}}, {_REFUSED}",
        "Save it as UTF-8 without a byte-order mark (BOM).",
    ),
}
_LONE_RETURN = re.compile(r"\r(?!\n)")
_REQUIRED = {"id", "text", "description", "fact_id", "min_confidence", "target", "state", "entity", "key", "value"}
_NEEDED_TO_PLAY = {"lines", "role", "access", "situation", "trigger", "character"}
_GATES = {"prerequisites", *KINDS_BY_KEY, "trust", "location", "replies_to"}


def check(analysis: Analysis) -> Problems:
    project = analysis.project.as_written
    game = project.config.game
    if game.loads == "build" or not game.is_sure:  # a mistake in `game:` is one error, not one for each form
        return
    paths = {line.origin.path for line in project.lines} | {origin.path for origin in _own_facts(project)}
    for path, file in project.files.items():
        if analysis.focus not in (None, path):
            continue
        for loose in file.loose:
            if game.reads.issuperset(loose.features):
                yield from (_unstated if loose.lines else _in_value)(project, file, loose)
        if path in paths:
            yield from _in_file(project, file)


def _own_facts(project: Project) -> list[Origin]:
    return [fact.origin for fact in project.facts.values()] if "facts" not in project.inferred else []


def _problem(
    form: str, place: Origin | Span, line_id: str | None = None, edits: Edits = (), safe: bool = True, **words: object
) -> Problem:
    message, cure = FORMS[form]
    fix = Fix("Write it as the game reads it", edits, safe) if edits else None
    return RULE.problem(place, message.format_map(words), cure.format_map(words), line_id, fix=fix, subject=form)


def _node(project: Project, origin: Origin) -> Node | None:
    return None if has_syntax_faults(project, origin.path) else exact_node(project, origin)


def _in_file(project: Project, file: SourceFile) -> Problems:
    path, text = file.path, file.text
    resave = Fix("Save it as UTF-8 without a byte-order mark", (Edit(0, 0, ""),), safe=True, as_utf8=True)
    if file.encoding not in (None, "utf-8"):
        yield _problem("encoding", Span(path, 0, 0), typed=str(file.encoding)[:6].upper())._replace(fix=resave)
    elif file.bom:
        yield _problem("bom", Span(path, 0, 0))._replace(fix=resave)
    if "\r" in text and (ends := [each.span() for each in _LONE_RETURN.finditer(text)]):
        edits = tuple(Edit(*end, "\r\n") for end in ends)  # a bare LF in an edit would become the file's own line end
        yield _problem("line ends", Span(path, ends[0][0], ends[0][0]), edits=edits)
    if not cached(file, _may_be_loose, None) or has_syntax_faults(project, path):
        return
    tree = tree_of(project, path)
    items = {find(tree, origin.pointer)[0]: line_id for origin, line_id in project.cached(_items_by_path)[path]}
    unread = {*FEATURES} - project.config.game.reads
    for each in loose_syntax(text, tree, items, unread):
        yield _problem(
            each.form,
            Span(path, each.start, each.end),
            each.line_id,
            each.edits,
            typed=text[each.start : each.end],
            keys=listing(f"`{key}`" for key in each.keys),
            effect=_without(set(each.keys)),
        )


def _may_be_loose(file: SourceFile, _: None) -> bool:
    return may_be_loose(file.text)


def _items_by_path(project: Project) -> dict[str, list[tuple[Origin, str | None]]]:
    items: dict[str, list[tuple[Origin, str | None]]] = defaultdict(list)
    for line in project.lines:
        items[line.origin.path].append((line.origin, line.id))
    for origin in _own_facts(project):
        items[origin.path].append((origin, None))
    return items


def _without(keys: set[str]) -> str:
    """Return what the player would get if the game did not see these keys."""
    if keys & _REQUIRED:
        return "It would then refuse this file, and the player would get nothing from it."
    if keys & _NEEDED_TO_PLAY:
        return "The player would never get this."
    if keys & _GATES:
        return "The player would get this ungated: too soon, or in the wrong place."
    return "The player would get this as if that were not written."


def _in_value(project: Project, file: SourceFile, loose: Loose) -> Problems:
    origin, form = Origin(file.path, loose.pointer), loose.form
    node = _node(project, origin)
    edits: Edits = ()
    if form == "alias":
        npc = project.npc_ids.get(loose.typed or "", "")
        if node and not node.anchor and (fix := respelling(file.text, node, npc, True)):
            edits = fix.edits
        effect = "The player would get this line at the wrong time, or never."
        is_known = "npcs" not in project.inferred
        yield _problem(form, origin, loose.line_id, edits, is_known, typed=loose.typed, value=npc, effect=effect)
        return
    if node and form == "one item":
        edits = loose_forms.as_list(file.text, node)
    elif node and form == "relationship in a list":
        edits = loose_forms.as_its_item(file.text, node)
    elif node and form == "no level":
        last = "fact_id" if node.get("fact_id") else "entity"
        edits = _with_pairs(file.text, node, last, {"min_confidence": "suspects"})
    elif node and node.text == "" and not node.anchor and file.text[node.start - 1] == ":":
        edits = (Edit(node.start, node.start, " []"),)
    if form != "no list" or not any(each.place.path == file.path for each in project.problems):
        yield _problem(form, origin._replace(on_key=form == "no list"), loose.line_id, edits, key=loose.pointer[-1])


def _unstated(project: Project, file: SourceFile, loose: Loose) -> Problems:
    """Yield one problem for the lines whose role, location, character or NPC the game would not find."""
    key, first = loose.form, project.lines_by_origin[loose.lines[0]]
    value = role_of(project, first) if key == "role" else getattr(first.when, key)
    lines = "this line" if len(loose.lines) == 1 else f"this line and {len(loose.lines) - 1:,} more"
    effect = f"The game does not read sr.yaml, so nobody would say {lines}."
    if key == "role" and first.when.npc:
        if value in (None, ANY_ROLE, loose.typed) or "npc" in project.config.game.reads:
            return  # the feature `npc` is then all that these lines need
        who = f"the role `{loose.typed}`" if loose.typed else "nobody"
        effect = f"The game does not look up {project.name_of(first.when.npc)}'s role, so {who} would say {lines}."
    edits = () if loose.typed else _stating(project, file, loose, first, str(value))
    is_known = key != "role" or not first.when.npc or "npcs" not in project.inferred
    yield _problem(key, first.origin.at("id"), first.id, edits, is_known, value=value, lines=lines, effect=effect)


def _stating(project: Project, file: SourceFile, loose: Loose, first: Line, value: str) -> Edits:
    """Return the edits that state a value: beside `lines:` if it suits all that would take it, or else on each line."""
    key, top = loose.form, Origin(file.path, loose.pointer[:1])
    npc = first.when.npc if key == "role" else None
    document, heading = _node(project, top), _node(project, top.key("lines"))
    others = [each for each in file.loose if each.form == key and each.pointer[0] == top.pointer[0] and not each.typed]
    # A `role` hides the default `npc` of anything further out, so that must then be stated with it.
    if key != "npc" and document and heading and len(others) == 1 and (not npc or document.get("npc")):
        return (
            Edit(
                heading.start, heading.start, f"{key}: {write_scalar(value, flow=True)}{separator(file.text, heading)}"
            ),
        )
    edits: list[Edit] = []
    for origin in loose.lines:
        node = _node(project, origin)
        pairs = {key: value} | ({"npc": npc} if npc and node and not node.get("npc") else {})
        if not node or not (own := _with_pairs(file.text, node, "id", pairs)):
            return ()
        edits += own
    return tuple(edits)


def _with_pairs(text: str, node: Node, after: str, pairs: dict[str, str]) -> Edits:
    """Return the edit that adds pairs to a mapping, or none if something else may borrow them."""
    if node.anchor or not is_written_out(text, node, after):
        return ()
    edits = [pair_added(text, node, key, value, after) for key, value in pairs.items()]
    return (edits[0]._replace(text="".join(each.text for each in edits)),)


RULE = Rule("loose-form", Severity.ERROR, __doc__, BAD, GOOD, check)
