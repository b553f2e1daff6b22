"""Finding the scenarios that a command line names, inside the project or anywhere else."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from settled_reach_cli.cli.session import Session
from settled_reach_cli.engine.state import State
from settled_reach_cli.loading.build.entries import Builder
from settled_reach_cli.loading.build.infer_npcs import named_npcs
from settled_reach_cli.loading.config import is_excluded
from settled_reach_cli.loading.loader import with_npcs
from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.loading.read.file import read_file
from settled_reach_cli.loading.schema.validator import content_validator
from settled_reach_cli.loading.sources.disk import fetch, find_root
from settled_reach_cli.model.config import CONFIG_FILE, YAML_ENDINGS, Profile
from settled_reach_cli.model.content import Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import did_you_mean, listing, plural, shown
from settled_reach_cli.scenarios.runner import Failure, Run, run_scenario

# What a file that cannot be read still shows of being a scenario, misspelt or not.
_SCENARIO_KEY = re.compile(r"""^[ {]{0,2}["']?(scen\w*|steps?)["']?\s*:""", re.I | re.M)
_NO_SCENARIO = "A scenario is a .yaml file with `scenario: a-name` and `steps:`. `sr play --record FILE` makes one."


def project_near(paths: Sequence[Path]) -> Path | None:
    """The project that the paths lie in. Scenarios outside any are played on the working folder's."""
    roots = sorted({root for path in paths if os.path.lexists(path) and (root := find_root(path))})
    if len(roots) > 1:
        raise SrError(
            f"These scenarios lie in different projects: {listing(roots)}.",
            "Play each project's on their own, or give --project DIR to play them all on one.",
        )
    return roots[0] if roots else None


def find_scenarios(session: Session, given: Sequence[Path]) -> list[Scenario | Run]:
    """Each is a file, a folder or a name. A file that cannot be played comes back as a run that has failed.

    Files from outside the content are added to `session.project`, so that positions in them can be looked up.
    """
    asked = [(each, _located(session, each)) for each in given]
    files = {path: list(_yaml_under(session, path)) if path.is_dir() else [path] for _, path in asked if path}
    session.project = _with_files(session, [file for group in files.values() for file in group])
    found: list[Scenario | Run] = []
    hollow = 0
    for name, path in asked:
        if path is None:
            held = _named(session, str(name))
        else:
            held = [each for file in files[path] for each in _held(session.project, _key(session, file), file == path)]
        if not held and path and path.is_dir():
            raise SrError(f"There is no scenario in {name}, so nothing was played.", _NO_SCENARIO)
        if not held and path:
            hollow += 1
            key = _key(session, path)
            held = [_unplayable(key, [Failure(Span(key, 0, 0), "This file holds no scenario.", _NO_SCENARIO)])]
        found += held
    if hollow == len(found):
        raise SrError(f"There is no scenario in {listing(given, 'or', 3)}, so nothing was played.", _NO_SCENARIO)
    return list({(each.scenario if isinstance(each, Run) else each).origin: each for each in found}.values())


def _located(session: Session, path: Path) -> Path | None:
    """A path may also be given from the project's folder."""
    return next((each for each in (path, session.root / path) if os.path.lexists(each)), None)


def _key(session: Session, path: Path) -> str:
    """The name of the file in `project.files`: its path from the project's folder."""
    for form in (os.path.abspath, os.path.realpath):
        file, root = Path(form(path)), Path(form(session.root))
        if file.is_relative_to(root):
            return file.relative_to(root).as_posix()
    try:
        return (path if session.is_sample else Path(os.path.relpath(path, session.root))).as_posix()
    except ValueError:  # another drive
        return path.absolute().as_posix()


def _yaml_under(session: Session, folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise SrError(f"The folder {error.filename} cannot be opened: {error.strerror}.", "Check its permissions.")

    config = session.project.config
    skip_excluded = not is_excluded(_key(session, folder), config)  # an excluded folder can still be asked for
    for above, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            path = Path(above, name)
            key = _key(session, path)
            is_yaml = name.lower().endswith(YAML_ENDINGS) and not name.startswith((".", "~$"))
            if is_yaml and key != CONFIG_FILE and not (skip_excluded and is_excluded(key, config)):
                yield path


def _with_files(session: Session, paths: list[Path]) -> Project:
    project, config = session.project, session.project.config
    outside = {key: path for path in paths if (key := _key(session, path)) not in project.files}
    if not outside:
        return project
    files, scenarios, problems = dict(project.files), list(project.scenarios), list(project.problems)
    names: set[str] = set()
    for key, path in outside.items():
        reading = read_file(key, fetch(path, config), config)
        built = Builder(reading, content_validator(config), project.npc_ids).build({})
        files[key] = reading.file
        scenarios += built.scenarios
        problems += [*reading.problems, *built.problems]
        if built.scenarios:
            names.update(reading.file.names.get("npc", ()))
        if built.scenarios and built.lines:
            session.note(f"The lines in {session.shown_path(key)} are not in {config.content}/, so they do not play.")
    project = replace(project, files=files, scenarios=tuple(scenarios), problems=tuple(problems))
    project = with_npcs(project, sorted(names))
    if "npcs" not in project.inferred:
        return project
    # As in the content folder, somebody with no dialogue can still be seen, or told something.
    silent = named_npcs(names - project.npc_ids.keys(), project.roles)
    return replace(project, npcs={**project.npcs, **{npc.id: npc for npc in silent}}) if silent else project


def _held(project: Project, path: str, asked_for: bool) -> list[Scenario | Run]:
    """In a folder, a broken file is a failure only if it may be a scenario."""
    scenarios = [each for each in project.scenarios if each.origin.path == path]
    text = project.files[path].text
    keys = _SCENARIO_KEY.findall(text)
    if not (asked_for or keys or not text or "scenarios" in PurePosixPath(path).parts):
        return [*scenarios]
    failures = [
        Failure(each.place, each.message, each.help)
        for each in project.problems
        if each.place.path == path and not (scenarios and (each.line_id or each.severity == Severity.WARNING))
    ]
    if not failures:
        return [*scenarios]
    several = sum(key.lower().startswith("scen") for key in keys) > len(scenarios)
    return [*(scenarios if several else ()), _unplayable(path, failures)]


def _unplayable(path: str, failures: list[Failure]) -> Run:
    return Run(Scenario(PurePosixPath(path).stem, Origin(path, ()), None, None, 0, ()), [], failures, None)


def _named(session: Session, name: str) -> list[Scenario | Run]:
    project = session.project
    paths = dict.fromkeys(each.origin.path for each in project.scenarios if each.name == name)
    found = [
        each
        for path in paths
        for each in _held(project, path, asked_for=False)
        if isinstance(each, Run) or each.name == name
    ]
    stems = (path for path in project.files if PurePosixPath(path).stem == name and path != CONFIG_FILE)
    if found := found or [each for path in stems for each in _held(project, path, asked_for=False)]:
        return found
    names = [each.name for each in project.scenarios]
    choices = f"Check the path, or choose from {listing(names, 'or', 12)}." if names else _NO_SCENARIO
    raise SrError(f"There is no file, folder or scenario {shown(name)}.", did_you_mean(Path(name).stem, names, choices))


def played(
    project: Project, scenario: Scenario | Run, character: str | None, profile: Profile | None, seed: int | None
) -> Run:
    """`profile` and `seed` override the scenario's own. `character` plays a scenario that names nobody."""
    if isinstance(scenario, Run):
        return scenario
    if character and scenario.character not in (None, project.character(character).id):
        raise SrError(
            f"The scenario {scenario.name} is played by the {scenario.character}, not the {character}.",
            "Leave out --character, or change `character:` in the scenario.",
        )
    chosen = scenario._replace(character=scenario.character or character, seed=scenario.seed if seed is None else seed)
    return run_scenario(project, chosen, profile)


def run_to_resume(
    session: Session, path: Path, character: str | None, profile: Profile | None, seed: int | None = None
) -> tuple[Run, State]:
    """The one scenario at `path`, played to its end. A failed `expect` changes no state, so it is only a note."""
    found = find_scenarios(session, [path])
    if len(found) > 1:
        raise SrError(f"{path} holds {plural(len(found), 'scenario')}.", "Give --after one file or one name.")
    run = played(session.project, found[0], character, profile, seed)

    def placed(failure: Failure) -> str:
        line, _ = position_of(session.project, failure.origin)
        return f"{session.shown_path(failure.origin.path)}:{line}: {failure.message}"

    if run.state is None or (run.beats[-1].failures and "expect" not in run.beats[-1].step):
        failure = run.failures[-1] if run.state else run.failures[0]
        raise SrError(placed(failure), failure.help)
    for failure in run.failures:
        session.note(placed(failure))
    return run, run.state


def state_after(session: Session, path: Path, character: str | None, profile: Profile | None) -> State:
    """Where the scenario ends. Raises SrError, with the file and line, if it cannot be played that far."""
    return run_to_resume(session, path, character, profile)[1]
