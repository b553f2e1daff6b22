"""What must be learned before what."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from settled_reach_cli.analysis.speakers import Reason
from settled_reach_cli.analysis.survey import Survey
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.engine.confrontation import facts_in_grounds, possible_grounds
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.model.content import Line, LineOrEvent, Npc
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.vocabulary import CONFRONTATION
from settled_reach_cli.solver.translation.story import is_for
from settled_reach_cli.solver.witness import Goal

OPENING = ("requires", "may_open")
ASIDES = ("contradicts", "may_close")  # the kinds of edge along which nothing is unlocked
_CONDITIONS = {
    "npc_knows": "{npc} knows it at {level}",
    "knows_that": "the player knows that {npc} knows it",
    "secret": "a secret of {npc}, at {level}",
    "lie": "a lie by {npc}",
    "evidence": "evidence against what {npc} says",
    "triangle": "it boils over for {npc}",
}


class Node(NamedTuple):
    id: str  # "kind:name"
    kind: str  # fact, line, event, character or triangle
    name: str
    text: str = ""
    marks: tuple[str, ...] = ()  # dead, dormant, cycle, dead end, external, ungranted, unknown
    by: str = ""  # who says a line, or who would pass a fact on


class Edge(NamedTuple):
    source: str
    target: str
    kind: str  # requires, may_open, may_close, asks, grounds, grants, contradicts or precedes
    level: str | None = None
    via: str = ""  # how it concerns an NPC: npc_knows, knows_that, secret, lie, evidence or triangle
    npc: str = ""
    npc_name: str = ""

    @property
    def condition(self) -> str:
        """Return in words what an edge that concerns an NPC asks of its source; for any other, nothing."""
        return _CONDITIONS[self.via].format(npc=self.npc_name, level=self.level) if self.npc else ""


class Graph(NamedTuple):
    nodes: dict[str, Node]
    edges: list[Edge]
    cycles: list[list[str]]

    def node(self, name: str) -> Node:
        """Return the node of this id, with or without the kind."""
        return self.nodes.get(name) or pick(
            "fact, line or event", name, {each.name: each for each in reversed(self.nodes.values())}
        )

    def keeping(self, ids: set[str]) -> "Graph":
        edges = [edge for edge in self.edges if edge.source in ids and edge.target in ids]
        cycles = [cycle for cycle in self.cycles if not ids.isdisjoint(cycle)]
        return Graph({key: node for key, node in self.nodes.items() if key in ids}, edges, cycles)


def node_id(item: LineOrEvent) -> str:
    return f"{'line' if isinstance(item, Line) else 'event'}:{item.id}"


def build_graph(
    survey: Survey,
    character: str | None = None,
    npc: Npc | None = None,
    also: Iterable[str] = (),
) -> Graph:
    """Return the graph. `also` names lines and events to keep though they have no edge."""
    project = survey.project
    wanted = {name.removeprefix("line:").removeprefix("event:") for name in also}
    everything: list[LineOrEvent] = [*project.lines, *project.events.values()]
    shown = [
        item
        for item in everything
        if (item.gates or item.grants or item.id in wanted or _takes_grounds(item))
        and (character is None or is_for(item, character, project))
        and (npc is None or concerns(item, npc, project))
    ]
    others = [edge for item in shown for edge in _other_edges(project, item)]
    others += _grounds(survey, shown)
    ends = {end for edge in others for end in edge[:2]}
    items = [item for item in shown if item.needs or item.grants or item.id in wanted or node_id(item) in ends]
    # What an item waits to have played is drawn, whoever says it.
    awaited = ends.difference(map(node_id, items))
    outsiders = [item for item in everything if node_id(item) in awaited] if awaited else []
    characters = [each for each in project.characters.values() if character in (None, each.id)]
    edges = [
        Edge(f"fact:{need.fact}", node_id(item), "requires", str(need.level)) for item in items for need in item.needs
    ]
    edges += [
        Edge(node_id(item), f"fact:{fact}", "grants", str(level)) for item in items for fact, level in item.grants
    ]
    edges += others
    linked = {end.removeprefix("fact:") for edge in edges for end in edge[:2] if end.startswith("fact:")}
    facts = dict.fromkeys(
        [
            *(
                fact.id
                for fact in project.facts.values()
                if fact.id in linked
                or (npc is None and (character is None or character in fact.characters or not fact.characters))
            ),
            *(fact for each in characters for fact in each.knows if npc is None),
            *sorted(linked),
        ]
    )
    edges += [
        Edge(f"character:{each.id}", f"fact:{fact}", "grants", str(level))
        for each in characters
        for fact, level in each.knows.items()
        if fact in facts
    ]
    edges += [
        Edge(f"fact:{one}", f"fact:{other}", "contradicts")
        for one, others in project.contradictions.items()
        for other in others
        if one < other and one in facts and other in facts
    ]
    edges += _inferred_order(project, items)
    cycles = _deadlocks(survey, items)
    looped = {each for cycle in cycles for each in cycle}
    nodes = [
        Node(f"character:{each.id}", "character", each.id)
        for each in characters
        if not facts.keys().isdisjoint(each.knows)
    ]
    nodes += _fact_nodes(survey, facts, character)
    verdicts = Verdicts(survey, character)
    nodes += [_item_node(verdicts, item) for item in (*items, *outsiders)]
    nodes += [Node(f"triangle:{name}", "triangle", name) for name in project.triangles if f"triangle:{name}" in ends]
    marked = {node.id: node._replace(marks=(*node.marks, "cycle")) if node.id in looped else node for node in nodes}
    return Graph(marked, list(dict.fromkeys(edges)), cycles)


def _other_edges(project: Project, item: LineOrEvent) -> Iterator[Edge]:
    """Yield an edge from each line or event that the item asks about, and each fact that it asks about but can lack."""
    for gate in item.gates if item.gates != item.needs else ():
        for part, helps in gate.parts:
            kind = "may_open" if helps else "may_close"
            if helps and gate.implies(part):
                kind = "requires"
            if not (helps and part in item.needs):
                yield from (Edge(f"fact:{need.fact}", node_id(item), kind, str(need.level)) for need in part.needs)
            for fact, npc in product(part.facts, part.npcs):
                written: Any = part.as_written()
                level = written.get("min_confidence")
                how = "asks" if kind == "requires" else kind  # `requires` is for what the character must know
                yield Edge(f"fact:{fact}", node_id(item), how, level, part.key, npc, project.name_of(npc))
            for name in part.items:
                yield from (Edge(node_id(each), node_id(item), kind) for each in project.items_named(name))


def _takes_grounds(item: LineOrEvent) -> bool:
    """Return whether it is dialogue that is said only in a confrontation."""
    if not isinstance(item, Line) or item.is_monologue:
        return False
    return bool(item.when.outcome) or set(item.when.situations) == {CONFRONTATION}


def _grounds(survey: Survey, items: list[LineOrEvent]) -> Iterator[Edge]:
    """Yield an edge to each line of a confrontation, from all that can give grounds against its speaker."""
    project, lies = survey.project, cache(partial(_lies, survey))
    for line in (item for item in items if isinstance(item, Line) and _takes_grounds(item)):
        for npc in project.speakers_of(line):
            for ground in possible_grounds(project, npc):
                sources: list[tuple[str, str | None, str]] = [
                    (f"fact:{need.fact}", str(need.level), ground.name) for need in ground.needs
                ]
                for lie, truth in lies(npc.id) if ground.takes_a_lie else ():
                    sources += [(f"fact:{lie}", None, "lie"), (f"fact:{truth}", None, "evidence")]
                if ground.triangle:
                    sources.append((f"triangle:{ground.triangle.id}", None, ground.name))
                for source, level, via in sources:
                    yield Edge(source, node_id(line), "grounds", level, via, npc.id, npc.name)


def _lies(survey: Survey, npc: str) -> list[tuple[str, str]]:
    """Return each fact that the NPC has a way to tell, with one that has a way to prove it false, dead or not."""
    project = survey.project
    own = would_share(project.npcs[npc])
    found = {
        (fact, truth)
        for task in (reach.task for reach in survey.reach_intended.values())
        for fact in task.lies.of(npc)
        if fact in own or any(each.item for each in task.variables.told(npc, fact).sources())
        for truth in project.contradictions[fact]
        if any(task.variables.proved(truth).sources())
    }
    return sorted(found)


def concerns(item: LineOrEvent, npc: Npc, project: Project) -> bool:
    if isinstance(item, Line) and not item.is_monologue:
        return item.when.is_for(npc) and (npc.id == npc.role or project.owners.get(item.id, npc.id) == npc.id)
    about = isinstance(item, Line) and item.when.npc == npc.id
    return about or any(npc.id in gate.npcs for gate in item.gates)


def _fact_nodes(survey: Survey, facts: Iterable[str], character: str | None) -> Iterator[Node]:
    project = survey.project
    tellers = defaultdict(list)
    for npc in project.npcs.values():
        for name in would_share(npc):
            tellers[name].append(npc.name)
    starting = {name for each in project.characters.values() for name in each.knows}
    asked = {*project.needed_by, *project.nested_facts, *project.promises_on, *facts_in_grounds(project)}
    asked.update(fact for item in project.gated for gate in item.gates for fact in gate.facts)
    reaches = [reach for name, reach in survey.strict.reaches(survey.intended).items() if character in (None, name)]
    for name in facts:
        fact = project.facts.get(name)
        marks = {
            "unknown": fact is None,
            "dead": all(each.solver.reach(Goal(each.task.knows(name)), True).is_ruled_out for each in reaches),
            "external": fact and fact.external,
            "ungranted": fact and not fact.external and name not in project.granted_by and name not in starting,
            "dead end": name not in asked and not project.triangles_of(name),
        }
        found = tuple(mark for mark, applies in marks.items() if applies)
        yield Node(
            f"fact:{name}", "fact", name, fact.description if fact else "", found, ", ".join(tellers.get(name, ()))
        )


def _item_node(verdicts: Verdicts, item: LineOrEvent) -> Node:
    verdict = verdicts.verdict(item)
    marks = (str(verdict),) if verdict in (Verdict.DEAD, Verdict.DORMANT) else ()
    if not isinstance(item, Line):
        return Node(node_id(item), "event", item.id, item.description, marks)
    return Node(node_id(item), "line", item.id, item.text, marks, verdicts.project.speaker_name(item))


def _inferred_order(project: Project, items: list[LineOrEvent]) -> Iterator[Edge]:
    """Yield A before B where nothing grants B, and all that needs B needs A too, but not the other way round."""
    always: dict[str, set[str]] = {}
    for item in items:
        needs = {need.fact for need in item.needs}
        for fact in needs:
            always[fact] = always[fact] & needs if fact in always else needs
    for later, earlier in sorted(always.items()):
        if later not in project.granted_by:
            yield from (
                Edge(f"fact:{each}", f"fact:{later}", "precedes")
                for each in sorted(earlier)
                if later not in always[each]
            )


def _deadlocks(survey: Survey, items: list[LineOrEvent]) -> list[list[str]]:
    """Return the loops with no way in. A line that needs a fact and raises it is no fault."""
    stuck = [
        item for item in items if item.grants and (cause := survey.cause(item)) and cause.reason == Reason.OUT_OF_REACH
    ]
    if not stuck:
        return []
    import networkx as nx

    waits: nx.DiGraph[tuple[str, int]] = nx.DiGraph()
    for item in stuck:
        here = node_id(item), 0
        reaches = [reach for name, reach in survey.reach_intended.items() if is_for(item, name, survey.project)]
        unmet = (need for need in item.needs if not any(reach.can_learn(need.fact, need.level) for reach in reaches))
        waits.add_edges_from(((f"fact:{need.fact}", int(need.level)), here) for need in unmet)
        waits.add_edges_from(
            (here, (f"fact:{fact}", step)) for fact, level in item.grants for step in range(1, level + 1)
        )
    loops = (part for part in nx.strongly_connected_components(waits) if len(part) > 1)
    return sorted(sorted({name for name, _ in loop}) for loop in loops)


def between(graph: Graph, start: Node | None, end: Node | None) -> Graph:
    """Return all that `start` unlocks, and that leads to `end`."""
    import networkx as nx

    flow: nx.DiGraph[str] = nx.DiGraph()
    flow.add_nodes_from(graph.nodes)
    flow.add_edges_from(edge[:2] for edge in graph.edges if edge.kind not in ASIDES)
    ids = set(graph.nodes)
    if start:
        ids &= nx.descendants(flow, start.id) | {start.id}
    if end:
        ids &= nx.ancestors(flow, end.id) | {end.id}
        if "ungranted" in end.marks and not start:
            # No line leads to it, so the lines that each of its levels opens are the story there is to show.
            ids |= {edge.target for edge in graph.edges if edge.source == end.id and edge.kind in OPENING}
    closing = [edge for edge in graph.edges if edge.kind == "may_close"]
    if start and not end:
        ids |= {edge.target for edge in closing if edge.source in ids}
    elif end:
        ids |= {edge.source for edge in closing if edge.target in ids}
    return graph.keeping(ids)
