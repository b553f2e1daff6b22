from typing import Annotated

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.output.terminal import working


@shows_result
def command(
    npc: Annotated[str | None, options.npc("Only this NPC's grid and lines.")] = None,
    character: options.CharacterOption = None,
    fail_under: Annotated[
        float | None,
        options.value("PERCENT", "Exit 1 if fewer of the lines are reachable. A dormant line is not reachable."),
    ] = None,
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """See where each NPC falls silent or repeats, and how much of the story can be reached."""
    from settled_reach_cli.analysis.coverage.grid import coverage
    from settled_reach_cli.analysis.verdicts import Verdicts
    from settled_reach_cli.output.coverage import coverage_json, gate_failure, print_coverage

    if fail_under is not None and not 0 <= fail_under <= 100:
        raise SrError(f"--fail-under {fail_under:g} is not a percentage.", "Give a number from 0 to 100.")
    session = open_session(
        project, engine=engine, npcs=[npc], or_sample=fail_under is None, gate=fail_under is not None
    )
    content = session.project
    speaker = content.speaker(npc) if npc else None
    character = session.character(character)
    with working("Proving every line"):
        result = coverage(Verdicts(session.analysis(), character), speaker)
    if not result.share.total and (fail_under is not None or not result.grids):
        raise SrError(
            "There are no lines to measure.",
            "Leave out --npc and --character." if content.lines else "Write some, or run `sr lint` if you have.",
        )
    if speaker and result.grids and result.grids[0].pool.npc.id != speaker.id:
        session.note(f"{speaker.name} speaks from the whole {speaker.role} pool, so that is what is counted.")
    failure = gate_failure(result, fail_under)

    def as_json() -> object:
        session.note(failure)  # the text has a row for it
        return coverage_json(result, fail_under, failure)

    return Result(session, as_json, lambda out: print_coverage(out, result, fail_under, failure), passed=not failure)
