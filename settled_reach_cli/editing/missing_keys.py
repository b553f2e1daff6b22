"""Adding the key that a finding says is missing."""

import re

from settled_reach_cli.editing.mappings import set_yaml
from settled_reach_cli.lint.rules.unwritten import MARK
from settled_reach_cli.loading.positions import tree_of
from settled_reach_cli.loading.schema.keys import PROSE_KEYS
from settled_reach_cli.loading.yaml.nodes import Node
from settled_reach_cli.model.problems import Fix, Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Span

_ADVICE = re.compile(r"Add `(\w+): (.+?)`")


def key_addition(project: Project, problem: Problem) -> Fix | None:
    """Return the fix that does as the finding advises, or None if it is not about a missing key.

    Where the advice has no value, prose is marked as unwritten. Anything else has no fix: a blank is an error too.
    """
    advice, place = _ADVICE.match(problem.help), problem.place
    if problem.rule != "schema" or not advice or advice[1] != problem.subject or not isinstance(place, Span):
        return None
    key, value = advice.groups()
    holder = _mapping_marked(project, place)
    if not holder or holder.get(key):
        return None
    if value == "...":
        if key not in PROSE_KEYS:
            return None
        value = f'"{MARK}"'
    return Fix(f"Add {key}: {value}", (set_yaml(project.files[place.path].text, holder, key, value),), safe=False)


def _mapping_marked(project: Project, place: Span) -> Node | None:
    """Return the mapping that a finding stands on, or on whose id it stands."""
    stack, seen = list(tree_of(project, place.path).documents), set()
    while stack:
        node = stack.pop()
        if node in seen or not node.start <= place.start <= node.end:
            continue
        seen.add(node)
        marked = node.get("id") or node
        if node.pairs is not None and (marked.start, marked.end) == (place.start, place.end):
            return node
        stack += node.items or [value for _, value in (node.pairs or {}).values()]
    return None
