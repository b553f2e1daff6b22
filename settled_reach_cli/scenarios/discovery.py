"""Finding the scenarios that a command line names, inside the project or anywhere else."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from settled_reach_cli.loading.config import is_excluded
from settled_reach_cli.loading.disk import fetch, find_root, paths_from_root, visible_files
from settled_reach_cli.loading.loader import with_scenario_files
from settled_reach_cli.model.config import CONFIG_FILE, YAML_ENDINGS, Profile
from settled_reach_cli.model.content import Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import did_you_mean, listing, shown
from settled_reach_cli.scenarios.playthrough import Failure, Run, run_scenario

# Such as `scenario:`, `"steps":` or the misspelt `Scenaro:`, at or near the margin of a file that may not parse.
_SCENARIO_KEY = re.compile(r"""^[ {]{0,2}["']?(scen\w*|steps?)["']?\s*:""", re.I | re.M)
_NO_SCENARIO = "A scenario is a .yaml file with `scenario: a-name` and `steps:`. `sr play --record FILE` makes one."


def project_near(paths: Sequence[Path]) -> Path | None:
    """Return the project that the paths lie in. Scenarios outside any are played on the working folder's."""
    roots = sorted({root for path in paths if os.path.lexists(path) and (root := find_root(path))})
    if len(roots) > 1:
        raise SrError(
            f"These scenarios lie in different projects: {listing(roots)}.",
            "Play each project's on their own, or give --project DIR to play them all on one.",
        )
    return roots[0] if roots else None


class ScenarioFinder:
    """Each of `arguments` is a file, a folder or a scenario's name.

    `project` gains the files from outside the content, so that positions in them can be looked up.
    """

    def __init__(self, root: Path, project: Project, arguments: Sequence[Path], is_sample: bool = False) -> None:
        self._root, self._config, self._arguments, self._is_sample = root, project.config, arguments, is_sample
        self._paths = [self._located(each) for each in arguments]
        self._files = {path: list(self._yaml_under(path)) if path.is_dir() else [path] for path in self._paths if path}
        named = {self._key(file): file for group in self._files.values() for file in group}
        outside = {key: fetch(file, self._config) for key, file in named.items() if key not in project.files}
        self.project, self.files_with_ignored_lines = with_scenario_files(project, outside)

    def find(self) -> list[Scenario | Run]:
        """Return each scenario once. A file that cannot be played comes back as a run that has failed."""
        found: list[Scenario | Run] = []
        empty_files = 0
        for name, path in zip(self._arguments, self._paths, strict=True):
            if path is None:
                found += _named(self.project, str(name))
                continue
            held = [
                each
                for file in self._files[path]
                for each in _scenarios_in(self.project, self._key(file), file == path)
            ]
            if not held and path.is_dir():
                raise SrError(f"There is no scenario in {name}, so nothing was played.", _NO_SCENARIO)
            if not held:
                empty_files += 1
                key = self._key(path)
                held = [_unplayable(key, [Failure(Span(key, 0, 0), "This file holds no scenario.", _NO_SCENARIO)])]
            found += held
        if empty_files == len(found):
            raise SrError(
                f"There is no scenario in {listing(self._arguments, 'or', 3)}, so nothing was played.", _NO_SCENARIO
            )
        return list({(each.scenario if isinstance(each, Run) else each).origin: each for each in found}.values())

    def _located(self, path: Path) -> Path | None:
        """Return the path as given, or else from the project's folder, if anything is there."""
        return next((each for each in (path, self._root / path) if os.path.lexists(each)), None)

    def _key(self, path: Path) -> str:
        """Return the name of the file in `project.files`: its path from the project's folder."""
        if inside := next(paths_from_root(self._root, path), None):
            return inside
        try:
            return (path if self._is_sample else Path(os.path.relpath(path, self._root))).as_posix()
        except ValueError:  # another drive
            return path.absolute().as_posix()

    def _yaml_under(self, folder: Path) -> Iterator[Path]:
        skip_excluded = not is_excluded(self._key(folder), self._config)  # an excluded folder can still be asked for
        for path in map(Path, visible_files(folder)):
            key = self._key(path)
            is_yaml = path.name.lower().endswith(YAML_ENDINGS) and not path.name.startswith("~$")
            if is_yaml and key != CONFIG_FILE and not (skip_excluded and is_excluded(key, self._config)):
                yield path


def _scenarios_in(project: Project, path: str, asked_for: bool) -> list[Scenario | Run]:
    """Return the file's scenarios. In a folder, a broken file is a failed run only if it may be a scenario."""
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


def _named(project: Project, name: str) -> list[Scenario | Run]:
    paths = dict.fromkeys(each.origin.path for each in project.scenarios if each.name == name)
    found = [
        each
        for path in paths
        for each in _scenarios_in(project, path, asked_for=False)
        if isinstance(each, Run) or each.name == name
    ]
    stems = (path for path in project.files if PurePosixPath(path).stem == name and path != CONFIG_FILE)
    if found := found or [each for path in stems for each in _scenarios_in(project, path, asked_for=False)]:
        return found
    names = [each.name for each in project.scenarios]
    choices = f"Check the path, or choose from {listing(names, 'or', 12)}." if names else _NO_SCENARIO
    raise SrError(f"There is no file, folder or scenario {shown(name)}.", did_you_mean(Path(name).stem, names, choices))


def played(
    project: Project, scenario: Scenario | Run, character: str | None, profile: Profile | None, seed: int | None
) -> Run:
    """Return the run. `profile` and `seed` override the scenario's own; `character` is for one that names nobody."""
    if isinstance(scenario, Run):
        return scenario
    if character and scenario.character not in (None, project.character(character).id):
        raise SrError(
            f"The scenario {scenario.name} is played by the {scenario.character}, not the {character}.",
            "Leave out --character, or change `character:` in the scenario.",
        )
    chosen = scenario._replace(character=scenario.character or character, seed=scenario.seed if seed is None else seed)
    return run_scenario(project, chosen, profile)
