from pathlib import Path
from typing import Annotated

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import Session, no_content, open_session
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.output.terminal import Printer, working


@shows_result
def command(
    name: Annotated[str | None, options.argument("[ID]", "A line or a fact.", options.LINES_AND_FACTS)] = None,
    everything: Annotated[bool, options.flag("--all", "Every line that cannot play, and a count.")] = False,
    after: Annotated[
        Path | None, options.value("SCENARIO", "Ask from where this ends, and what opened the line in it.")
    ] = None,
    witness: Annotated[
        Path | None, options.value("FILE", "Write the playthrough as a scenario, for `sr play`.")
    ] = None,
    force: options.ForceOption = False,
    character: options.CharacterOption = None,
    budget: options.BudgetOption = None,
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """Find a playthrough that reaches a line or a fact, or see why none can."""
    from settled_reach_cli.analysis.static import Analysis
    from settled_reach_cli.cli.asking_why import ask_why
    from settled_reach_cli.cli.scenario_files import run_to_resume
    from settled_reach_cli.editing.replacing import WITNESS, check_replaceable
    from settled_reach_cli.editing.scenario_files import witness_files
    from settled_reach_cli.editing.writing import write_outputs
    from settled_reach_cli.scenarios.playthrough import resuming

    if bool(name) == everything or (everything and (witness or after)):
        raise SrError(
            "Name one line or fact, or give --all.",
            "Write `sr why ID`, with --witness FILE or --after SCENARIO if you like; or `sr why --all`.",
        )
    check_replaceable(witness, WITNESS, force)
    session = open_session(project, engine=engine)
    if not name:
        return _every_line(session, session.character(character), budget)
    playthrough, profile = None, session.profile
    if after:
        run, state = run_to_resume(session, after, character)
        playthrough, profile = resuming(run, state), state.profile
    with working("Looking for playthroughs"):
        analysis = Analysis(playthrough.state.project if playthrough else session.project, profile)
        answer = ask_why(analysis, name, session.character(character), playthrough, budget, session.shown_path)
    session.note_stripping(analysis.profile)
    if witness and answer.scenario:
        write_outputs(witness_files({witness: answer.scenario}, force))
        session.note(f"Wrote {witness}. `sr play {witness}` replays it.")
    elif witness:
        session.note(f"The {answer.kind} is {answer.verdict}, so there is no witness to write.")
    return Result(session, json=lambda: answer.json, text=answer.show)


def _every_line(session: Session, character: str | None, budget: int | None) -> Result:
    from settled_reach_cli.analysis.verdicts import Verdicts
    from settled_reach_cli.analysis.why import tally
    from settled_reach_cli.output.why import print_verdicts, proofs_json, witnesses_left_out

    verdicts = Verdicts(session.analysis(), character, budget)
    if not verdicts.project.lines and not verdicts.unreadable:
        raise no_content(session.root, verdicts.project)

    def as_json() -> object:
        proofs = [*verdicts.proofs.values(), *verdicts.unreadable]
        session.note(witnesses_left_out(proofs))
        return proofs_json(proofs)

    def show(out: Printer) -> None:
        with working("Looking for playthroughs"):
            found = tally(verdicts)
        print_verdicts(out, found)

    return Result(session, as_json, show)
