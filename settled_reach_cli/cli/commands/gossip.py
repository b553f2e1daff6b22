from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.options import profile_of
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.output.terminal import working


@shows_result
def command(
    fact: Annotated[str, typer.Argument(metavar="FACT", help="The fact that spreads.", autocompletion=options.FACTS)],
    source: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="NPC", help="Who starts it, beside any who know it already.", autocompletion=options.NPCS
        ),
    ] = None,
    minutes: Annotated[int, typer.Option(metavar="N", min=1, help="Game minutes in each run.")] = 30,
    runs: Annotated[int, typer.Option(metavar="N", min=1, help="More runs give steadier figures.")] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other runs.")] = 0,
    after: Annotated[Path | None, typer.Option(metavar="SCENARIO", help="Start where this playthrough ends.")] = None,
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """See who hears a rumour, how soon, and by whom."""
    from settled_reach_cli.analysis.gossip import spread
    from settled_reach_cli.cli.fact_names import full_name
    from settled_reach_cli.cli.scenario_files import run_to_resume
    from settled_reach_cli.engine.step import start
    from settled_reach_cli.output.simulate import print_spread, secrecy_note, spread_json

    session = open_session(project, npcs=[source])
    profile = profile_of(engine)
    state = run_to_resume(session, after, None, profile)[1] if after else start(session.project, profile=profile)
    state = state._replace(seed=seed)
    if after:  # gossip itself plays no line
        session.note_stripping(state.profile)
    known = state.project.fact(full_name(state.project, fact)).id
    first = state.project.npc(source) if source else None
    with working("Gossiping") as progress:
        result = spread(state, known, first, minutes, runs, lambda run: progress.update(f"Run {run:,} of {runs:,}"))
    session.note(secrecy_note(result))
    return Result(session, json=lambda: spread_json(result), text=lambda out: print_spread(out, result))
