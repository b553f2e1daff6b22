"""Keys that stand twice in one mapping, most often because a `-` is missing."""

from collections.abc import Iterator

from settled_reach_cli.loading.schema.keys import SECTIONS
from settled_reach_cli.loading.yaml.nodes import Node, Tree
from settled_reach_cli.model.problems import Edit, Fix, Problem, apply_edits
from settled_reach_cli.model.source import SourceFile, Span
from settled_reach_cli.model.wording import shown


def duplicate_keys(file: SourceFile, tree: Tree) -> Iterator[Problem]:
    """Yield a problem for each repeated top-level key, and one for each item: after a missing dash, all keys repeat."""
    documents = {id(each) for each in tree.documents}
    for mapping in tree.repeating:
        for key, _ in mapping.repeats if id(mapping) in documents else mapping.repeats[:1]:
            if key.text in SECTIONS and id(mapping) in documents:
                cure = "Delete this key, so that the two lists become one."
            elif key.flow or id(mapping) in documents:
                cure = "Keep one of the two."
            elif key.text == "id":
                cure = "If a new item starts here, the `-` before its `id:` is missing."
            else:
                cure = "Keep one of the two. If a new item starts here, the `-` before it is missing."
            yield _problem(file, mapping, key, cure)


def _problem(file: SourceFile, mapping: Node, key: Node, cure: str) -> Problem:
    first = (mapping.pairs or {})[key.text or ""][0]
    message = f"{shown(key.text)} already stands on line {file.position(first.start)[0]}."
    return Problem("duplicate-key", Span(file.path, key.start, key.end), message, cure)


def mend_dashes(path: str, text: str, tree: Tree) -> tuple[str, list[Problem]]:
    """Return the text with a `-` before each item that lacks one and so repeats the keys above, and the problems."""
    file = SourceFile(path, text)
    problems, dashes = [], []
    for mapping in tree.repeating:
        opener, *others = mapping.repeats
        first = next(iter(mapping.pairs or {}))
        if not others or opener[0].text != first or text[max(0, mapping.start - 2) : mapping.start] != "- ":
            continue
        for key, _ in mapping.repeats:
            if key.text == first and not key.flow and text[key.start - 2 : key.start] == "  ":
                dashes.append(Edit(key.start - 2, key.start - 1, "-"))
                cure = f"A new item seems to start here, so the `-` before its `{first}:` is missing. Add it."
                fix = Fix("Add the `-`", (dashes[-1],), safe=False)
                problems.append(_problem(file, mapping, key, cure)._replace(fix=fix))
    return apply_edits(text, sorted(dashes)), problems
