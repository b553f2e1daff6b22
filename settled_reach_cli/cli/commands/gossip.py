from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.output.terminal import working


@shows_result
def command(
    fact: Annotated[str, options.argument("FACT", "The fact that spreads.", options.FACTS)],
    source: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="NPC", help="Who starts it, beside any who know it already.", autocompletion=options.NPCS
        ),
    ] = None,
    minutes: options.MinutesOption = 30,
    runs: Annotated[int, options.value("N", "More runs give steadier figures.", min=1)] = 1000,
    seed: options.SeedOption = 0,
    after: Annotated[Path | None, options.value("SCENARIO", "Start where this playthrough ends.")] = None,
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """See who hears a rumour, how soon, and by whom."""
    from settled_reach_cli.analysis.gossip import spread
    from settled_reach_cli.cli.fact_names import full_name
    from settled_reach_cli.cli.scenario_files import starting_state
    from settled_reach_cli.output.simulate import print_spread, secrecy_note, spread_json

    session = open_session(project, engine=engine, npcs=[source])
    state = starting_state(session, after)._replace(seed=seed)
    if after:  # gossip itself plays no line
        session.note_stripping(state.profile)
    known = state.project.fact(full_name(state.project, fact)).id
    first = state.project.npc(source) if source else None
    with working("Gossiping") as progress:
        result = spread(state, known, first, minutes, runs, lambda run: progress.update(f"Run {run:,} of {runs:,}"))
    session.note(secrecy_note(result))
    return Result(session, json=lambda: spread_json(result), text=lambda out: print_spread(out, result))
