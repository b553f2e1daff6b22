"""A scenario's run, as a script, as JSON and as JUnit XML."""

import io
from collections.abc import Sequence
from typing import assert_never

from settled_reach_cli.engine.actions import Occurrence
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.content import Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.junit import Case, junit_document
from settled_reach_cli.output.play.narration import Layout, Row, rows_of
from settled_reach_cli.output.terminal import Part, Printer, ShownPath
from settled_reach_cli.scenarios.playthrough import Failure, PlayedStep, Playthrough, Run

_MARGIN = 6


def print_runs(out: Printer, project: Project, runs: Sequence[Run], shown_path: ShownPath, quiet: bool) -> None:
    for run in () if quiet else runs:
        _print_run(out, project, run, shown_path)
        out.line()
    # Said again after several transcripts, so that what needs mending is what is left on the screen.
    for run in runs if quiet or len(runs) > 1 else ():
        _print_failures(out, project, run.failures, shown_path)
    _print_summary(out, runs)


def _print_run(out: Printer, project: Project, run: Run, shown_path: ShownPath = str) -> None:
    """Print the whole transcript, with each failure where it happened."""
    about = f"  ({run.state.character}, engine {run.state.profile.name}, seed {run.state.seed})" if run.state else ""
    out.line((run.scenario.name, "bold underline"), (about, "dim"))
    if run.scenario.description:
        out.line((" ".join(run.scenario.description.split()), "italic"))
    out.line()
    for _, taken in _numbered(run):
        print_step(out, taken)
        _print_failures(out, project, taken.failures, shown_path)
    _print_failures(out, project, [] if run.played else run.failures, shown_path)
    if unplayed := len(run.scenario.steps) - len(run.played):
        out.line((f"{plural(unplayed, 'step')} not played.", "dim"), indent=2)


def _numbered(run: Run) -> list[tuple[int, PlayedStep]]:
    """Return the steps from 1, after the start as step 0."""
    return [(number, taken) for number, taken in enumerate([run.opening, *run.played]) if taken]


def print_step(out: Printer, taken: PlayedStep) -> None:
    for row in rows_of(taken):
        match row.layout:
            case Layout.DIRECTION:
                out.line(*(part.replace("\n", " ") if isinstance(part, str) else part for part in row.words), indent=2)
            case Layout.SPEECH:
                _print_speech(out, row)
            case Layout.MARGIN:
                _print_margin(out, row.text)
            case _:
                assert_never(row.layout)


def _print_speech(out: Printer, row: Row) -> None:
    line, style = row.what.line, row.words[0][1]
    assert line
    out.table(
        (["" if number else row.speaker, (text, style)] for number, text in enumerate(row.text.split("\n"))), indent=4
    )
    notes = (
        row.what.why and f"on {row.what.why}",
        row.what.subject and f"in reply to {row.what.subject}",
        "a lie" if line.lie else None,
    )
    _print_margin(out, ", ".join([line.id, *filter(None, notes)]))


def _print_margin(out: Printer, text: str) -> None:
    out.table([[("│" if out.is_unicode else "|", "dim"), (text, "dim")]], indent=_MARGIN)


def _position(project: Project, failure: Failure) -> tuple[int, int] | None:
    """Return the line and column, or None for a scenario that stands in no file."""
    return position_of(project, failure.origin) if failure.origin.path in project.files else None


def _placed(project: Project, failure: Failure, shown_path: ShownPath) -> str:
    position = _position(project, failure)
    return f"{shown_path(failure.origin.path)}:{position[0]}:{position[1]}: " if position else ""


def _print_failures(out: Printer, project: Project, failures: Sequence[Failure], shown_path: ShownPath = str) -> None:
    for failure in failures:
        out.line((_placed(project, failure, shown_path), "bold"), ("failed: ", "bold red"), failure.message)
        out.help(failure.help)


def _print_summary(out: Printer, runs: Sequence[Run]) -> None:
    failed = [run.scenario.name for run in runs if run.failures]
    parts: list[Part] = [(f"{len(runs) - len(failed)} passed", "" if failed else "bold green")]
    if failed:
        parts += [", ", (f"{len(failed)} failed", "bold red"), f" ({', '.join(failed)})"]
    out.line(f"Played {plural(len(runs), 'scenario')}: ", *parts, ".")


def _row_json(number: int, row: Row) -> dict[str, object]:
    what = row.what._asdict()
    line = what.pop("line")
    urgent = isinstance(row.what, Occurrence) and row.what.is_urgent
    text = line.text if line else row.text
    return {"step": number, **what, "line_id": line and line.id, "text": text, "urgent": urgent}


def run_json(project: Project, run: Run) -> dict[str, object]:
    def failure_json(failure: Failure) -> dict[str, object]:
        line, column = _position(project, failure) or (None, None)
        path = failure.origin.path or None
        return {"path": path, "line": line, "column": column, "message": failure.message, "help": failure.help}

    state = run.state
    return {
        "name": run.scenario.name,
        "path": run.scenario.origin.path or None,
        "character": state and state.character,
        "engine": state and state.profile.name,
        "seed": state and state.seed,
        "passed": not run.failures,
        "failures": [failure_json(each) for each in run.failures],
        "transcript": [_row_json(number, row) for number, taken in _numbered(run) for row in rows_of(taken)],
    }


def playthrough_json(now: Playthrough, name: str, errors: Sequence[tuple[int, SrError]]) -> dict[str, object]:
    """Return what was played at the prompt, in the form of `run_json`. Each error comes with its row of the input."""
    state = now.state
    scenario = Scenario(name, Origin("", ()), state.character, state.profile, state.seed, ())
    failures = [
        {"path": None, "line": row, "column": 1, "message": error.message, "help": error.help} for row, error in errors
    ]
    return run_json(state.project, Run(scenario, now.played, [], state, now.opening)) | {
        "passed": not failures,
        "failures": failures,
    }


def junit_xml(project: Project, runs: Sequence[Run], shown_path: ShownPath = str) -> bytes:
    """Return a test case for each scenario, with its transcript as the case's output."""
    return junit_document("sr play", [_case(project, run, shown_path) for run in runs])


def _case(project: Project, run: Run, shown_path: ShownPath) -> Case:
    script = io.StringIO()
    _print_run(Printer(script), project, run, shown_path)
    case = Case(run.scenario.name, shown_path(run.scenario.origin.path), output=script.getvalue())
    if not run.failures:
        return case
    rows = (f"{_placed(project, each, shown_path)}{each.message} {each.help}".strip() for each in run.failures)
    position = _position(project, run.failures[0])
    line = position[0] if position else None
    return case._replace(line=line, outcome="failure", message=run.failures[0].message, details="\n".join(rows))
