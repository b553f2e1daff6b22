from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.analysis.playtest.plan import DEFAULT_MINUTES, DEFAULT_RUNS, PlayerKind, plan_for
from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.terminal import working


@shows_result
def command(
    runs: Annotated[int, options.value("N", "More runs give smaller margins.", min=1)] = DEFAULT_RUNS,
    minutes: options.MinutesOption = DEFAULT_MINUTES,
    player: Annotated[
        PlayerKind, typer.Option(help="The wanderer acts at random. The seeker prefers what is new.")
    ] = PlayerKind.WANDERER,
    seed: options.SeedOption = 0,
    character: options.CharacterOption = None,
    save: Annotated[
        Path | None, options.value("DIR", "Keep the notable runs here, as scenarios for `sr play`.")
    ] = None,
    force: options.ForceOption = False,
    everything: Annotated[bool, options.flag("--all", "List every line and NPC, not only the worst.")] = False,
    jobs: Annotated[int | None, options.value("N", "How many cores to use. By default, all of them.", min=1)] = None,
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """Let simulated players play: what they hear, what repeats, and who gets to the end."""
    from settled_reach_cli.analysis.playtest.figures import playtest, runs_to_save
    from settled_reach_cli.editing.replacing import check_folder
    from settled_reach_cli.editing.scenario_files import witness_files
    from settled_reach_cli.editing.writing import write_outputs
    from settled_reach_cli.output.playtest import playtest_json, print_playtest

    if save:
        check_folder(save)
    session = open_session(project, engine=engine)
    content = session.project
    if not content.lines:
        raise SrError("There are no lines to hear.", "Write some, or run `sr lint` to see why none could be read.")
    plan = plan_for(content, runs, minutes, player, seed, character, session.profile)
    session.note_stripping(session.profile)
    saved, refusal = [], None
    with working("Playing") as progress:
        test = playtest(content, plan, jobs, lambda done: progress.update(f"Played {done:,} of {runs:,} runs"))
        if save:
            progress.update("Saving the notable runs")
            found = {save / f"{name}.yaml": scenario for name, scenario in runs_to_save(test).items()}
            try:
                write_outputs(witness_files(found, force))
                saved = [path.as_posix() for path in found]
            except SrError as error:  # the figures took a while, so they are still shown
                refusal = error
    if saved:
        session.note(f"Saved {plural(len(saved), 'run')} in {save}. `sr play {saved[0]}` replays one.")
    return Result(
        session,
        json=lambda: playtest_json(test, saved),
        text=lambda out: print_playtest(out, test, everything),
        passed=not test.broken,
        error=(lambda: refusal) if refusal else None,
    )
