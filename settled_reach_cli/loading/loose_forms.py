"""What sr reads and the game's loader refuses or misreads, and the edits that write it out in full.

The game reads with serde_yaml: 0.8 parses with yaml-rust, and 0.9 with a port of libyaml, which reads YAML 1.1.
An edit is left out where it might change a meaning or lose a comment. So a node with an anchor is left alone, since
its aliases may stand where the edit would be wrong.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.edits import pair_end, separator
from settled_reach_cli.loading.yaml.nodes import Node, Tree
from settled_reach_cli.loading.yaml.scalars import write_scalar
from settled_reach_cli.loading.yaml.writing import on_one_row
from settled_reach_cli.model.blocks import GAMES_PREREQUISITES, KEYS_OF_BLOCKS, KINDS_BY_KEY
from settled_reach_cli.model.content import Fact, Line
from settled_reach_cli.model.problems import Edit
from settled_reach_cli.model.source import LINE_END, Loose, Pointer, column_of, indent_of, row_end, row_start
from settled_reach_cli.model.variables import as_tuple

_LINE_LISTS = ("access", "situation", "mood", "topic", "tags")
_GATES_WITH_A_LEVEL = ("facts", "entities", "npc_knows")
_NPC_KEYS = ("target", "entity", "npc")
_FACT_LISTS = ("characters", "typical_confidence")
_CHECKERS_KEYS = ("grants", "effects", "lie", "notes", "contradicts", "external")  # the game never reads these
_OPTIONAL_NAMES = ("location", "role", "character", "trigger")
_FLAGS = {"": "once", "entities": "seen"}  # by the key that each stands under
_NUMBERS = {
    "": ("priority", "weight", "cooldown"),
    "variables": ("at_least", "at_most"),
    "since": ("at_least", "under"),
}
_INTEGER = r"[-+]?(?:0|[1-9][0-9]*|0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+)"
_NULLS = ("null", "~", "Null", "NULL")  # the last two only to 0.9
_LINE_BREAKS = "\x85\u2028\u2029"  # to 0.9
# A pattern apiece, since a search is fastest for one that starts with fixed text.
_SIGNS = (
    *(re.compile(rf"""{key}["']? *:(?! *{_INTEGER}(?![\w.]))""") for key in set().union(*_NUMBERS.values())),
    *(re.compile(rf"""{key}["']? *:(?! *(?:true|false))""") for key in ("once", "seen")),
    re.compile(rf":(?: +(?:{'|'.join(_NULLS)}) *(?:[\r\n,}}#]|$)|(?<=[\s\[{{,]:)\S)"),
    re.compile(r"\?(?<=[\s\[{,:]\?)"),
)
_SIGN_IN_BRACKETS = re.compile(r"^[?:]|:\?")
_LINE_BREAK = re.compile(f"[{_LINE_BREAKS}]")
_MERGE = re.compile(r"<<[ \t]*:")
_OPEN_LIST = re.compile(r"\[[^\]\n]*+\n")
_KEY = re.compile(r"( *(?:- +)*)\w+:")
_ESCAPE = re.compile(r"\\\\|(\\/|" + patterns.SURROGATE_ESCAPES.format(r"\\") + ")")
_BLOCK_INDENT = re.compile(r"\n( *)\S")
_LEADING_TAB = re.compile(r"^ *(\t[ \t]*)", re.M)
Edits = tuple[Edit, ...]
_MARKER = re.compile(r"^(?:---|\.\.\.)(?![^ \r\n]) *([^\r\n]*)(\r?\n)?", re.M)


def loose_values(
    documents: list[Any], lines: list[Line], facts: Iterable[Fact], npc_ids: Mapping[str, str]
) -> Iterator[Loose]:
    """Yield the loose values in one file's documents, of which these lines and facts were built."""
    # By document, key, the value typed, and the NPC: the lines that sr gives another value.
    unstated: dict[tuple[int, str, str | None, str | None], list[Line]] = defaultdict(list)
    number: Any = None
    for line in lines:
        pointer: Any = line.origin.pointer
        if pointer[0] != number:
            number = pointer[0]
            is_bare = isinstance(documents[number], list)
            items, beside = (documents[number], {}) if is_bare else (documents[number]["lines"], documents[number])
        data, when = items[pointer[-1]], line.when
        for key in _LINE_LISTS:
            if key in data and type(data[key]) is str:
                yield Loose("one item", (*pointer, key), line.id)
        if "prerequisites" in data:
            yield from _in_gates(data["prerequisites"], (*pointer, "prerequisites"), line.id, npc_ids)
        if when.npc and "npc" not in data:
            unstated[number, "npc", None, when.npc].append(line)
        elif when.npc and data["npc"] != when.npc:
            yield Loose("alias", (*pointer, "npc"), line.id, data["npc"], features=("npc",))
        if when.location and "location" not in data and "location" not in beside:
            unstated[number, "location", None, None].append(line)
        if when.trigger:
            if "character" not in data and "character" not in beside:
                unstated[number, "character", None, None].append(line)
        elif (role := data.get("role") or beside.get("role")) is None or when.npc:
            unstated[number, "role", role, when.npc].append(line)
    for (_, key, typed, _), group in unstated.items():
        origins = tuple(each.origin for each in group)
        yield Loose(key, origins[0].pointer, group[0].id, typed, origins, ("npc",) if key == "npc" else ())
    for fact in facts:
        pointer = fact.origin.pointer
        data = documents[pointer[0]]["facts"][pointer[-1]]
        yield from (Loose("one item", (*pointer, key)) for key in _FACT_LISTS if type(data.get(key)) is str)
    for number, document in enumerate(documents):
        for key in ("lines", "facts"):
            if isinstance(document, dict) and key in document and document[key] is None:
                yield Loose("no list", (number, key))


def _in_gates(
    gates: dict[str, Any], at: Pointer, line_id: str, npc_ids: Mapping[str, str], within: tuple[str, ...] = ()
) -> Iterator[Loose]:
    """Yield what is loose in a block. `within` has the keys of the gates that it stands in."""
    for key, value in gates.items():
        if key not in KINDS_BY_KEY:
            continue
        features = within if key in GAMES_PREREQUISITES else (*within, key)
        if key in KEYS_OF_BLOCKS:
            for index, block in enumerate(as_tuple(value)):
                yield from _in_gates(block, (*at, key, index), line_id, npc_ids, features)
            continue
        if key == "relationship":
            if type(value) is list and len(value) < 2:  # a longer list is a feature
                yield Loose("relationship in a list", (*at, key), line_id, features=features)
        elif type(value) is not list and key != "since":  # which the feature takes alone or in a list
            yield Loose("one item", (*at, key), line_id, features=features)
        for index, gate in enumerate(as_tuple(value) if key != "played" else ()):
            if key in _GATES_WITH_A_LEVEL and "min_confidence" not in gate and "seen" not in gate:
                yield Loose("no level", (*at, key, index), line_id, features=features)
            for names in _NPC_KEYS if key != "facts" else ():
                if names in gate and npc_ids.get(gate[names], gate[names]) != gate[names]:
                    yield Loose("alias", (*at, key, index, names), line_id, gate[names], features=features)


class Syntax(NamedTuple):
    form: str
    start: int
    end: int
    edits: Edits = ()  # those that mend it and change no meaning
    line_id: str | None = None
    keys: tuple[str, ...] = ()  # those whose values the game would not get


def may_be_loose(text: str) -> bool:
    """Return False only if `loose_syntax` would find nothing."""
    return bool(
        ("\t" in text and _LEADING_TAB.search(text))
        or ("<" in text and _MERGE.search(text))
        or ("\\" in text and any(each[1] for each in _ESCAPE.finditer(text)))
        or any(each in text for each in _LINE_BREAKS)
        or any(each.search(text) for each in _SIGNS)
        or ("&" in text and len(names := patterns.ANCHOR.findall(text)) > len(set(names)))
        or any(_wraps_unindented(text, each) for each in _OPEN_LIST.finditer(text))
        or patterns.has_later_document(text)
    )


def _wraps_unindented(text: str, opening: re.Match[str]) -> bool:
    key = _KEY.match(text, row_start(text, opening.start()))
    rows = text[opening.end() : text.find("]", opening.end())].split("\n") if key else []
    return any(key and row.strip() and indent_of(row) == len(key[1]) for row in rows)


def loose_syntax(text: str, tree: Tree, items: Mapping[Node, str | None], unread: Collection[str]) -> Iterator[Syntax]:
    """Yield the loose syntax. `items` are the file's lines, with ids, and its facts. The game skips `unread` keys."""
    if len(tree.documents) > 1:
        marker = max(0, text.rfind("---", 0, tree.documents[1].start + 3))
        yield Syntax("documents", marker, marker + 3, _as_one_document(text, tree))
    seen: set[Node] = set()
    for item, line_id in items.items():
        for found in _in_item(text, tree, item, {*unread, *_CHECKERS_KEYS}):
            yield found._replace(line_id=line_id)
    for document in tree.documents:
        yield from _merge(text, tree, document)
        yield from _nulls(document)
        # These stop the parser, so they cost the file's lines wherever they stand.
        yield from _unparsable(text, document, -1, seen)
    yield from _tabs(text, seen)
    yield from _line_breaks(text, seen)
    yield from _reused_anchors(tree, seen)


def _nulls(holder: Node) -> Iterator[Syntax]:
    for key in _OPTIONAL_NAMES:
        if (node := holder.get(key)) and node.text in _NULLS and not node.style and not node.tag:
            yield Syntax("null", node.start, node.end, keys=(key,))


def _in_item(text: str, tree: Tree, item: Node, skipped: set[str]) -> Iterator[Syntax]:
    yield from _nulls(item)
    waiting = [("", item)]  # each with the key that it stands under
    while waiting:
        under, node = waiting.pop()
        yield from _merge(text, tree, node)
        inner = {key: value for key, value in node.values.items() if key not in skipped}
        for number in filter(None, map(inner.get, _NUMBERS.get(under, ()))):
            digits = "[-+]?[0-9]+" if number.tag else _INTEGER
            if (number.tag or "").endswith(":float") or not re.fullmatch(digits, number.text or ""):
                yield Syntax("number", number.start, number.end, _as_integer(number))
        flag = inner.get(_FLAGS.get(under, ""))
        if flag and flag.text and not flag.text.islower():
            edits = () if flag.anchor else (Edit(flag.start, flag.end, flag.text.lower()),)
            yield Syntax("boolean", flag.start, flag.end, edits)
        waiting += [(under, each) for each in node.items or ()] or inner.items()


def _merge(text: str, tree: Tree, node: Node) -> Iterator[Syntax]:
    """Yield the mapping's `<<`, if the game needs what it brings, with the edit that puts those pairs in its place."""
    if node not in tree.merges:
        return
    (key, value), merged = tree.merges[node]
    if lost := tuple(name for name in merged if name not in _CHECKERS_KEYS):
        end = pair_end(text, key, value)
        pairs = (f"{write_scalar(name, flow=True)}: {on_one_row(each, key.flow)}" for name, each in merged.items())
        edit = Edit(key.start, end, separator(text, key).join(pairs))
        edits = () if re.search(r"[&#|>]", text[key.start : end]) else (edit,)
        yield Syntax("merge", key.start, key.end, edits, keys=lost)


def _unparsable(text: str, node: Node, column: int, seen: set[Node]) -> Iterator[Syntax]:
    """Yield what stops the parser at or below a node. `column` is the indentation of its block, or -1."""
    if node in seen:
        return
    seen.add(node)
    if node.text is None:
        if not node.flow:
            column = column_of(text, next((key for key, _ in (node.pairs or {}).values()), node).start)
        for item in node.items or ():
            if node.flow and node.start < item.start and column_of(text, item.start) == column:
                yield Syntax("wrapped list", item.start, item.end, (Edit(item.start, item.start, "  "),))
        for inner in node.children:
            if node.flow and inner not in seen and not inner.style and _SIGN_IN_BRACKETS.search(inner.text or ""):
                quoted = Edit(inner.start, inner.end, write_scalar(inner.text or "", '"'))
                yield Syntax("sign", inner.start, inner.end, () if inner.anchor else (quoted,))
            yield from _unparsable(text, inner, column, seen)
    elif node.style == '"':
        for match in _ESCAPE.finditer(text, node.start, node.end):
            if match[1]:
                char = patterns.surrogates_joined(match[2], match[3]) if match[2] else "/"
                yield Syntax("escape", *match.span(), (Edit(*match.span(), char),))


def _holders(nodes: list[Node], found: Iterator[re.Match[str]]) -> Iterator[tuple[re.Match[str], Node | None]]:
    """Yield each match with the outermost of these nodes in which it ends, if any."""
    ahead = sorted(nodes, key=lambda node: (node.start, -node.end), reverse=True)
    for match in found:
        while ahead and ahead[-1].end < match.end():
            ahead.pop()
        yield match, ahead[-1] if ahead and ahead[-1].start < match.end() else None


def _tabs(text: str, nodes: set[Node]) -> Iterator[Syntax]:
    """Yield each tab that starts a row outside any text or brackets. sr allows one on an empty or comment row."""
    covering = [node for node in nodes if node.flow or node.text is not None]
    for match, node in _holders(covering, _LEADING_TAB.finditer(text)):
        start, end = match.span(1)
        block = node and node.is_block_text and _BLOCK_INDENT.search(text, node.start, node.end)
        if not node or (block and start - match.start() < len(block[1])):
            yield Syntax("tab", start, end, (Edit(start, end, ""),))


def _line_breaks(text: str, nodes: set[Node]) -> Iterator[Syntax]:
    """Yield each character that 0.9 takes for the end of a row, where that changes what it reads."""
    for match, node in _holders([each for each in nodes if each.text is not None], _LINE_BREAK.finditer(text)):
        start, end = match.span()
        style = node.style if node else ""
        is_kept = style in ("'", '"') and match[0] != "\x85" and not {*text[start - 1 : end + 1]} & {*" \t\r\n"}
        if not is_kept and (node or not patterns.SPACES_TO_ROW_END.match(text, end)):
            escape = Edit(start, end, f"\\u{ord(match[0]):04X}")
            yield Syntax("line break", start, end, (escape,) if style == '"' else ())


def _reused_anchors(tree: Tree, nodes: set[Node]) -> Iterator[Syntax]:
    """Yield each anchor whose aliases 0.9 misreads: it gives a reused name the same number as the next anchor."""
    anchored = sorted((node for node in nodes if node.anchor), key=lambda node: node.start)
    first = {node.anchor: node for node in reversed(anchored)}
    for node in anchored[:-1] if len(tree.documents) == 1 else ():
        if node is not first[node.anchor] and node.start in tree.aliased:
            yield Syntax("anchor", node.start, node.start + len(f"&{node.anchor}"))


def as_list(text: str, node: Node) -> Edits:
    if node.anchor or node.tag or node.is_block_text:
        return ()
    if node.pairs is None:
        return (Edit(node.start, node.end, f"[{on_one_row(node, True)}]"),)
    if node.flow:
        return Edit(node.start, node.start, "["), Edit(node.end, node.end, "]")
    rows = [each.end() for each in LINE_END.finditer(text, node.start, node.end) if each.end() < node.end]
    # The empty edit claims the last row, so that a fix which adds a row waits until this one has indented the rest.
    last = row_end(text, node.end)
    return Edit(node.start, node.start, "- "), *(Edit(row, row, "  ") for row in rows), Edit(last, last, "")


def as_its_item(text: str, node: Node) -> Edits:
    """Return the edits that leave a list's one item in its place."""
    if node.anchor or node.tag or not node.items:
        return ()
    if not node.flow:
        return (Edit(node.start, node.start + 1, " "),) if text[node.start] == "-" else ()
    item = node.items[0]
    if item.start < node.start or "#" in text[node.start : item.start] + text[item.end : node.end]:
        return ()
    return Edit(node.start, item.start, ""), Edit(item.end, node.end, "")


def _as_integer(node: Node) -> Edits:
    """Return the edit that writes `5.0` or `05` as `5`. Some readers take `010` for 8, so that is left."""
    match = re.fullmatch(r"([-+]?)(?:0*([0-9])|([1-9][0-9]*))(?:\.0*)?", node.text or "")
    if node.anchor or not match:
        return ()
    return (Edit(node.start, node.end, match[1] + (match[2] or match[3])),)


def _as_one_document(text: str, tree: Tree) -> Edits:
    """Return the edits that drop the markers between documents, if one has all the content or all are alike lists."""
    filled = [each for each in tree.documents if each.text != ""]
    are_lists = all(each.items and not (each.flow or each.anchor or each.tag) for each in filled)
    if len(filled) > 1 and not (are_lists and len({column_of(text, each.start) for each in filled}) == 1):
        return ()
    markers = list(_MARKER.finditer(text))
    if re.search(r"^%", text, re.M) or any(each[1] and each[1][0] != "#" for each in markers):
        return ()
    return tuple(Edit(each.start(), each.start(1) if each[1] else each.end(), "") for each in markers)
