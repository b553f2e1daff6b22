"""A command's scenarios: finding them for a session, and starting from where one ends."""

from collections.abc import Sequence
from pathlib import Path

from settled_reach_cli.cli.session import Session
from settled_reach_cli.engine.state import State
from settled_reach_cli.engine.step import start
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.model.content import Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import plural
from settled_reach_cli.scenarios.discovery import ScenarioFinder, played
from settled_reach_cli.scenarios.playthrough import Failure, Run


def find_scenarios(session: Session, given: Sequence[Path]) -> list[Scenario | Run]:
    """Return what `ScenarioFinder.find` does. Files from outside the content are added to `session.project`."""
    finder = ScenarioFinder(session.root, session.project, given, session.is_sample)
    session.project = finder.project
    content = finder.project.config.content
    for path in finder.files_with_ignored_lines:
        session.note(f"The lines in {session.shown_path(path)} are not in {content}/, so they do not play.")
    return finder.find()


def run_to_resume(session: Session, path: Path, character: str | None, seed: int | None = None) -> tuple[Run, State]:
    """Return the run of the one scenario at `path`, and its last state. A failed `expect` is only a note."""
    found = find_scenarios(session, [path])
    if len(found) > 1:
        raise SrError(f"{path} holds {plural(len(found), 'scenario')}.", "Give --after one file or one name.")
    run = played(session.project, found[0], character, session.profile, seed)

    def placed(failure: Failure) -> str:
        line, _ = position_of(session.project, failure.origin)
        return f"{session.shown_path(failure.origin.path)}:{line}: {failure.message}"

    if run.state is None or (run.played[-1].failures and "expect" not in run.played[-1].step):
        failure = run.failures[-1] if run.state else run.failures[0]
        raise SrError(placed(failure), failure.help)
    for failure in run.failures:
        session.note(placed(failure))
    return run, run.state


def starting_state(
    session: Session, after: Path | None, character: str | None = None, seed: int | None = None
) -> State:
    """Return the state in which the scenario `after` ends, or else the start. `seed` is for the draws from there on."""
    if after is None:
        return start(session.project, character, session.profile, seed or 0)
    _, state = run_to_resume(session, after, character)
    return state if seed is None else state._replace(seed=seed)
