import sys
from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.output.terminal import Printer, working

_AT_PROMPT = "At the prompt"


@shows_result
def command(
    scenarios: Annotated[
        list[Path] | None,
        options.argument("[SCENARIO]...", "Files, folders or names. With none, you play at a prompt.", readable=False),
    ] = None,
    junit: options.JunitOption = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Only the failures and the count.")] = False,
    record: Annotated[
        Path | None,
        options.value("FILE", "Keep the playthrough as a scenario: a save, and a test.", rich_help_panel=_AT_PROMPT),
    ] = None,
    after: Annotated[
        Path | None, options.value("SCENARIO", "Go on from where this one ends.", rich_help_panel=_AT_PROMPT)
    ] = None,
    force: options.ForceOption = False,
    character: options.CharacterOption = None,
    seed: Annotated[
        int | None, options.value("N", "Another seed gives other draws. The default is the scenario's, or 0.")
    ] = None,
    engine: Annotated[
        options.Engine | None, typer.Option(help="The default is the scenario's own, then the one in sr.yaml.")
    ] = None,
    language: options.LanguageOption = None,
    output_format: options.FormatOption = options.Format.TEXT,
    project: options.ProjectOption = None,
) -> Result:
    """Play scenarios as tests, or play the story yourself at a prompt."""
    from settled_reach_cli.cli.scenario_files import find_scenarios
    from settled_reach_cli.editing.replacing import JUNIT, check_replaceable
    from settled_reach_cli.editing.writing import write_outputs
    from settled_reach_cli.output.play import junit_xml, print_runs, run_json
    from settled_reach_cli.scenarios.discovery import played, project_near

    if scenarios and (record or after):
        raise SrError(
            "--record and --after are for playing at the prompt, and a scenario was given.",
            f"To go on from it, type `sr play --after {scenarios[0]}`.",
        )
    if not scenarios and (junit or quiet):
        raise SrError("--junit and --quiet are for scenarios, and none was given.", "Try `sr play content/scenarios`.")
    check_replaceable(junit, JUNIT, force)
    near = None if project else project_near(scenarios or ([after] if after else []))
    session = open_session(project, near, engine=engine, gate=bool(scenarios))
    session.show_in(language)
    if not scenarios:
        from settled_reach_cli.cli.prompt import play_at_prompt

        out = Printer(sys.stderr if output_format == options.Format.JSON else sys.stdout)
        return play_at_prompt(session, after, record, force, character, seed, out)
    runs = []
    with working("Playing") as progress:
        found = find_scenarios(session, scenarios)
        for number, each in enumerate(found, 1):
            progress.update(f"Playing {number} of {len(found)}")
            runs.append(played(session.project, each, character, session.profile, seed))
    if junit:
        write_outputs({junit: junit_xml(session.project, runs, session.shown_path)})
    if stripped := [run.state.profile for run in runs if run.state and run.state.profile.shipped]:
        session.note_stripping(stripped[0])
    return Result(
        session,
        json=lambda: {"scenarios": [run_json(session.project, run) for run in runs]},
        text=lambda out: print_runs(out, session.project, runs, session.shown_path, quiet),
        passed=not any(run.failures for run in runs),
    )
