from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.output.terminal import Printer, printed, working


class GraphFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    DOT = "dot"
    MERMAID = "mermaid"
    SVG = "svg"


_BY_SUFFIX = {".json": "json", ".dot": "dot", ".gv": "dot", ".mmd": "mermaid", ".mermaid": "mermaid", ".svg": "svg"}


def _format_for(output: Path | None, given: GraphFormat | None) -> GraphFormat:
    ending = output.suffix.lower() if output else ""
    if not given and ending not in ("", ".txt", *_BY_SUFFIX):
        raise SrError(
            f"sr cannot draw a {ending} file.", "End the name in .svg, .dot, .mmd, .json or .txt, or give --format."
        )
    return given or GraphFormat(_BY_SUFFIX.get(ending, "text"))


def command(
    to: Annotated[
        str | None, options.value("ID", "All that leads to this fact, line, event or variable.", options.IDS)
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="ID", help="All that this unlocks.", autocompletion=options.IDS)
    ] = None,
    character: options.CharacterOption = None,
    npc: Annotated[str | None, options.npc("Only this NPC's lines, and what is gated on them.")] = None,
    output: Annotated[Path | None, options.output("FILE", "Write it here. The ending picks the format.")] = None,
    force: options.ForceOption = False,
    engine: options.EngineOption = None,
    output_format: Annotated[
        GraphFormat | None, typer.Option("--format", help="The default is a tree of text.")
    ] = None,
    project: options.ProjectOption = None,
) -> None:
    """See what must be learned before what."""
    from settled_reach_cli.analysis.graph import between, build_graph
    from settled_reach_cli.analysis.static import Analysis, for_proofs
    from settled_reach_cli.analysis.verdicts import Verdicts
    from settled_reach_cli.cli.fact_names import full_name
    from settled_reach_cli.editing.replacing import GRAPH, check_replaceable
    from settled_reach_cli.editing.writing import write_outputs
    from settled_reach_cli.output.graph import graph_document, is_tangled, mermaid_excess, print_tree

    check_replaceable(output, GRAPH, force)
    chosen = _format_for(output, output_format)
    session = open_session(project, engine=engine, npcs=[npc])
    content = session.project
    start, to = (
        name and full_name(content, name, content.lines_by_id, content.events, content.variables)
        for name in (start, to)
    )
    if not content.givers:
        session.note("No line or event has `grants`, so the order of facts is inferred from the gates.")
    profile = for_proofs(content, session.profile)
    session.note_stripping(profile)
    with working("Drawing the graph"):
        analysis = Analysis(content, profile)
        named = [name for name in (start, to) if name]
        verdicts = Verdicts(analysis, session.character(character))
        graph = build_graph(analysis, verdicts, content.npc(npc) if npc else None, named)
        first, last = (graph.node(name) if name else None for name in (start, to))
        graph = between(graph, first, last) if named else graph
        text = "" if chosen == GraphFormat.TEXT else graph_document(graph, chosen, session.notes)
    if chosen == GraphFormat.SVG and is_tangled(graph):
        session.note("This graph is too tangled for layers, so it is drawn in rings. --to, --from or --npc narrows it.")
    if chosen == GraphFormat.MERMAID and (excess := mermaid_excess(graph, text)):
        session.note(f"This graph has {excess}. Narrow it with --to, --from or --npc, or draw SVG with `-o graph.svg`.")
    if output:
        text = text or printed(lambda out: print_tree(out, graph, first, last))
        write_outputs({output: text.encode()})
        session.note(f"Wrote {output}.")
    elif chosen == GraphFormat.TEXT:
        print_tree(Printer(), graph, first, last, fold=not npc)
    else:
        Printer().write(text)
