"""What must be learned before what."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from settled_reach_cli.analysis.sources import kind_of, tellers_of
from settled_reach_cli.analysis.speakers import Reason
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.analysis.verdicts import Verdict, Verdicts
from settled_reach_cli.engine.encounters import facts_in_grounds, possible_grounds
from settled_reach_cli.engine.gossip import would_share
from settled_reach_cli.model.blocks import as_moment
from settled_reach_cli.model.content import Line, LineOrEvent, Npc
from settled_reach_cli.model.gates import Block, Gate, VariableGate
from settled_reach_cli.model.project import Project, pick
from settled_reach_cli.model.variables import Change, Value
from settled_reach_cli.model.vocabulary import CONFRONTATION, NPC_PREFIX
from settled_reach_cli.model.wording import listing
from settled_reach_cli.solver.translation.indexes import is_for

_Stop = tuple[str, Change | None]  # a node, and the change by which a variable is reached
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
    kind: str  # fact, line, event, variable, npc, character or triangle
    name: str
    text: str = ""
    marks: tuple[str, ...] = ()  # dead, dormant, cycle, dead end, external, ungranted, unknown, automatic, settable
    by: str = ""  # who says a line, or who would pass a fact on


class Edge(NamedTuple):
    source: str
    target: str
    kind: str  # requires, may_open, may_close, asks, grounds, grants, changes, replies, presence, contradicts, precedes
    level: str | None = None
    via: str = ""  # variables or since; or how it concerns an NPC, as a key of _CONDITIONS
    npc: str = ""
    condition: str = ""  # in words, what an edge with a `via` asks of its source, or the change that it makes
    change: Change | None = None  # on an edge to a variable
    gate: Gate | None = None  # on an edge from one


def leads_to(change: Change, gate: Gate) -> bool:
    """Return whether the change can help a gate on its variable to hold."""

    def holds_at(value: Value) -> bool:
        return VariableGate(change.variable, among=(value,)).implies(gate)

    if change.to is not None:
        return holds_at(change.to)
    ends = (each for each in gate.compared_with if isinstance(each, int))
    return any(holds_at(end) and not holds_at(end - change.add) for end in ends)


def _concerning(project: Project, npc: str, via: str, edge: Edge) -> Edge:
    words = _CONDITIONS[via].format(npc=project.name_of(npc), level=edge.level)
    return edge._replace(via=via, npc=npc, condition=words)


class Graph(NamedTuple):
    nodes: dict[str, Node]
    edges: list[Edge]
    cycles: list[list[str]]

    def node(self, name: str) -> Node:
        """Return the node of this id, with or without the kind."""
        return self.nodes.get(name) or pick(
            "fact, line, event or variable", name, {each.name: each for each in reversed(self.nodes.values())}
        )

    def keeping(self, ids: set[str]) -> "Graph":
        edges = [edge for edge in self.edges if edge.source in ids and edge.target in ids]
        cycles = [cycle for cycle in self.cycles if not ids.isdisjoint(cycle)]
        return Graph({key: node for key, node in self.nodes.items() if key in ids}, edges, cycles)


def node_id(item: LineOrEvent | Npc) -> str:
    if isinstance(item, Npc):
        return f"npc:{item.id.removeprefix(NPC_PREFIX)}"
    return f"{kind_of(item)}:{item.id}"


def build_graph(analysis: Analysis, verdicts: Verdicts, npc: Npc | None = None, also: Iterable[str] = ()) -> Graph:
    """Return the graph for the verdicts' character. `also` names lines and events to keep though they have no edge."""
    project, character = analysis.project, verdicts.character
    wanted = {name.removeprefix("line:").removeprefix("event:") for name in also}
    everything: list[LineOrEvent] = [*project.lines, *project.events.values()]
    leavers = {each.id: each for each in project.npcs.values() if each.gates and (npc is None or each.id == npc.id)}
    shown = [
        item
        for item in everything
        if (item.id in wanted or leavers or _may_have_edges(item))
        and (character is None or is_for(item, character, project))
        and (npc is None or concerns(item, npc, project))
    ]
    others = [edge for item in shown for edge in _other_edges(project, item, leavers)]
    others += [edge for each in leavers.values() for edge in _gate_edges(project, node_id(each), each.gates, ())]
    others += _grounds(analysis, shown)
    ends = {end for edge in others for end in edge[:2]}
    items = [item for item in shown if item.needs or item.grants or item.id in wanted or node_id(item) in ends]
    # What an item replies to, or waits to have played, is drawn, whoever says it.
    awaited = ends.difference(map(node_id, items))
    outsiders = [item for item in everything if node_id(item) in awaited] if awaited else []
    characters = [each for each in project.characters.values() if character in (None, each.id)]
    edges = [Edge(f"fact:{x.fact}", node_id(item), "requires", str(x.level)) for item in items for x in item.needs]
    edges += [Edge(node_id(item), f"fact:{x.fact}", "grants", str(x.level)) for item in items for x in item.grants]
    edges += others
    linked = {end.removeprefix("fact:") for edge in edges for end in edge[:2] if end.startswith("fact:")}
    facts = _facts_drawn(project, linked, character, npc)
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
    cycles = _deadlocks(analysis, items)
    looped = {each for cycle in cycles for each in cycle}
    knowing = (each.id for each in characters if not facts.keys().isdisjoint(each.knows))
    nodes = [Node(f"character:{name}", "character", name) for name in knowing]
    nodes += _fact_nodes(analysis, facts, character)
    nodes += [_item_node(verdicts, item) for item in (*items, *outsiders)]
    nodes += [Node(f"triangle:{name}", "triangle", name) for name in project.triangles if f"triangle:{name}" in ends]
    nodes += [Node(node_id(each), "npc", each.short, each.name) for each in leavers.values()]
    nodes += (each for each in _variable_nodes(project) if npc is None or each.id in ends)
    marked = {node.id: node._replace(marks=(*node.marks, "cycle")) if node.id in looped else node for node in nodes}
    return Graph(marked, list(dict.fromkeys(edges)), cycles)


def _facts_drawn(project: Project, linked: set[str], character: str | None, npc: Npc | None) -> dict[str, None]:
    """Return, in the catalog's order, those that have an edge; and with no NPC, all the character's."""
    own = (x.id for x in project.facts.values() if not character or not x.characters or character in x.characters)
    starting = [fact for each in project.characters.values() if character in (None, each.id) for fact in each.knows]
    drawn = linked if npc else linked.union(own)
    return dict.fromkeys([*filter(drawn.__contains__, project.facts), *([] if npc else starting), *sorted(linked)])


def _may_have_edges(item: LineOrEvent) -> bool:
    is_reply = isinstance(item, Line) and item.when.replies_to
    return bool(item.gates or item.grants or item.effects.variables or is_reply or _takes_grounds(item))


def _other_edges(project: Project, item: LineOrEvent, leavers: Collection[str]) -> Iterator[Edge]:
    """Yield the item's edges, but for what it needs and grants, and its grounds. `leavers` are the NPCs to draw."""
    here = node_id(item)
    yield from _gate_edges(project, here, item.gates, item.needs)
    for change in (each for each in item.effects.variables if each.variable in project.variables):
        yield Edge(here, f"variable:{change.variable}", "changes", condition=str(change), change=change)
    if not isinstance(item, Line):
        return
    questions = project.questions_of(item)
    yield from (Edge(node_id(each), here, "replies") for each in questions)
    speakers = project.speakers_of(item) if leavers else []
    is_implied = questions and all(project.speakers_of(each) == speakers for each in questions)
    if not is_implied and all(npc.gates for npc in speakers):
        yield from (Edge(node_id(npc), here, "presence") for npc in speakers if npc.id in leavers)


def _gate_edges(project: Project, target: str, gates: Block, needs: Block) -> Iterator[Edge]:
    """Yield an edge from all that the gates ask about, but for the `needs`."""
    for gate in gates if gates != needs else ():
        for part, helps in gate.parts:
            kind = "may_open" if helps else "may_close"
            if helps and gate.implies(part):
                kind = "requires"
            if not (helps and part in needs):
                yield from (Edge(f"fact:{need.fact}", target, kind, str(need.level)) for need in part.needs)
            how = "asks" if kind == "requires" else kind  # `requires` is for what is simply known, or has played
            for fact, npc in product(part.facts, part.npcs):
                written: Any = part.as_written()
                edge = Edge(f"fact:{fact}", target, how, written.get("min_confidence"))
                yield _concerning(project, npc, part.key, edge)
            sources = [node_id(each) for name in part.items for each in project.items_named(name)]
            sources += [f"variable:{name}" for name in part.variables if name in project.variables]
            for source in sources:
                if part.timers or part.variables:
                    words, asked = as_moment([part]), part if part.variables else None
                    yield Edge(source, target, how, via=part.key, condition=words, gate=asked)
                else:
                    yield Edge(source, target, kind)


def _takes_grounds(item: LineOrEvent) -> bool:
    """Return whether it is dialogue that is said only in a confrontation."""
    if not isinstance(item, Line) or item.is_monologue:
        return False
    return bool(item.when.outcome) or set(item.when.situations) == {CONFRONTATION}


def _grounds(analysis: Analysis, items: list[LineOrEvent]) -> Iterator[Edge]:
    """Yield an edge to each line of a confrontation, from all that can give grounds against its speaker."""
    project, lies = analysis.project, cache(partial(_lies, analysis))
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
                    yield _concerning(project, npc.id, via, Edge(source, node_id(line), "grounds", level))


def _lies(analysis: Analysis, npc: str) -> list[tuple[str, str]]:
    """Return each fact that the NPC has a way to tell, with one that has a way to prove it false, dead or not."""
    project = analysis.project
    own = would_share(project.npcs[npc])
    found = {
        (fact, truth)
        for task in (reach.task for reach in analysis.reach_intended.values())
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


def _fact_nodes(analysis: Analysis, facts: Iterable[str], character: str | None) -> Iterator[Node]:
    project = analysis.project
    starting = {name for each in project.characters.values() for name in each.knows}
    asked = {*project.needed_by, *project.nested_facts, *project.promises_on, *facts_in_grounds(project)}
    asked.update(fact for gate in project.varied_gates for fact in gate.facts)
    reaches = [reach for name, reach in analysis.strict.reaches(analysis.intended).items() if character in (None, name)]
    for name in facts:
        fact = project.facts.get(name)
        marks = {
            "unknown": fact is None,
            "dead": all(each.ask(each.task.knows(name), True).is_ruled_out for each in reaches),
            "external": fact and fact.external,
            "ungranted": fact and not fact.external and name not in project.granted_by and name not in starting,
            "dead end": name not in asked and not project.triangles_of(name),
        }
        tellers = ", ".join(npc.name for npc in tellers_of(project, name))
        yield Node(f"fact:{name}", "fact", name, fact.description if fact else "", _applying(marks), tellers)


def _applying(marks: Mapping[str, object]) -> tuple[str, ...]:
    return tuple(mark for mark, applies in marks.items() if applies)


def _variable_nodes(project: Project) -> Iterator[Node]:
    read = {name for gate in project.varied_gates for name in gate.variables}
    for name, variable in project.variables.items():
        marks = {"settable": variable.external, "dead end": name not in read}
        text = f"{variable.description} ({values_in_words(variable.values)}; starts at {variable.start})".strip()
        yield Node(f"variable:{name}", "variable", name, text, _applying(marks))


def values_in_words(values: Sequence[Value]) -> str:
    return f"{values[0]} to {values[-1]}" if isinstance(values, range) and values else listing(values, "or")


def _item_node(verdicts: Verdicts, item: LineOrEvent) -> Node:
    verdict = verdicts.verdict(item)
    marks = {"dead": verdict == Verdict.DEAD, "dormant": verdict == Verdict.DORMANT}
    if not isinstance(item, Line):
        return Node(node_id(item), "event", item.id, item.description, _applying(marks | {"automatic": item.automatic}))
    return Node(node_id(item), "line", item.id, item.text, _applying(marks), verdicts.project.speaker_name(item))


def _inferred_order(project: Project, items: list[LineOrEvent]) -> Iterator[Edge]:
    """Yield A before B where nothing grants B, and all that needs B needs A too, but not the other way round."""
    always: dict[str, set[str]] = {}
    for item in items:
        needs = {need.fact for need in item.needs}
        for fact in needs:
            always[fact] = always[fact] & needs if fact in always else needs
    for later, earlier in sorted(always.items()):
        if later not in project.granted_by:
            first = (each for each in sorted(earlier) if later not in always[each])
            yield from (Edge(f"fact:{each}", f"fact:{later}", "precedes") for each in first)


def _deadlocks(analysis: Analysis, items: list[LineOrEvent]) -> list[list[str]]:
    """Return the loops with no way in. A line that needs a fact and raises it is no fault."""
    causes = ((item, analysis.cause(item)) for item in items if item.grants)
    stuck = [item for item, cause in causes if cause and cause.reason == Reason.OUT_OF_REACH]
    if not stuck:
        return []
    import networkx as nx

    waits: nx.DiGraph[tuple[str, int]] = nx.DiGraph()
    for item in stuck:
        here = node_id(item), 0
        reaches = [reach for reach in analysis.reach_intended.values() if reach.hears(item)]
        unmet = (need for need in item.needs if not any(reach.can_learn(need.fact, need.level) for reach in reaches))
        waits.add_edges_from(((f"fact:{need.fact}", int(need.level)), here) for need in unmet)
        waits.add_edges_from(
            (here, (f"fact:{fact}", step)) for fact, level in item.grants for step in range(1, level + 1)
        )
    loops = (part for part in nx.strongly_connected_components(waits) if len(part) > 1)
    return sorted(sorted({name for name, _ in loop}) for loop in loops)


def _flow(graph: Graph, end: Node | None) -> Iterator[tuple[_Stop, _Stop]]:
    """Yield the ways on. Each change to a variable is a stop of its own, and leads only to the gates that it helps."""
    edges = [edge for edge in graph.edges if edge.kind not in ASIDES]
    changes: dict[str, set[Change]] = defaultdict(set)
    for edge in edges:
        yield (edge.source, None), (edge.target, None if end and edge.target == end.id else edge.change)
        if edge.change:
            changes[edge.target].add(edge.change)
    for edge in edges:
        helping = (each for each in changes.get(edge.source, ()) if edge.gate and leads_to(each, edge.gate))
        yield from (((edge.source, change), (edge.target, None)) for change in helping)


def between(graph: Graph, start: Node | None, end: Node | None) -> Graph:
    """Return all that `start` unlocks, and that leads to `end`."""
    import networkx as nx

    flow: nx.DiGraph[_Stop] = nx.DiGraph()
    flow.add_nodes_from(((name, None), {}) for name in graph.nodes)
    flow.add_edges_from(_flow(graph, end))
    ids = set(graph.nodes)
    if start:
        ids &= {name for name, _ in nx.descendants(flow, (start.id, None))} | {start.id}
    if end:
        ids &= {name for name, _ in nx.ancestors(flow, (end.id, None))} | {end.id}
        if "ungranted" in end.marks and not start:
            # No line leads to it, so the lines that each of its levels opens are the story there is to show.
            ids |= {edge.target for edge in graph.edges if edge.source == end.id and edge.kind in OPENING}
    closing = [edge for edge in graph.edges if edge.kind == "may_close"]
    if start and not end:
        ids |= {edge.target for edge in closing if edge.source in ids}
    elif end:
        ids |= {edge.source for edge in closing if edge.target in ids}
    return graph.keeping(ids)
