"""What `sr init --adopt` writes: the registries that were inferred, and settings that claim nothing of the game."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from settled_reach_cli.editing.scaffolding import STARTER, catalog_copy, free_path, modeline
from settled_reach_cli.engine.conditions import OUTCOMES
from settled_reach_cli.lint.runner import lint
from settled_reach_cli.loading.build.infer_npcs import is_surely
from settled_reach_cli.loading.build.project import bundled_characters
from settled_reach_cli.loading.build.whole_cast import with_everyone
from settled_reach_cli.loading.loader import Files, bundled_sample, load_project
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.features import features_used
from settled_reach_cli.model.project import Project, npc_names
from settled_reach_cli.model.vocabulary import NPC_PREFIX, Severity
from settled_reach_cli.scenarios.to_yaml import inline_yaml


class Adoption(NamedTuple):
    files: dict[str, bytes]
    features: dict[str, int]  # how many lines use each
    new_errors: list[str]  # the rules that would start to fail


def adoption(project: Project, existing: Files) -> Adoption:
    """Return what was inferred, as files for the writer to correct. There are none if nothing was."""
    files = _registries(project)
    if not files:
        return Adoption({}, {}, [])
    after = load_project({**existing, **files})
    features = {name: len(lines) for name, lines in features_used(after).items()}
    if CONFIG_FILE not in existing:
        files[CONFIG_FILE] = (STARTER / CONFIG_FILE).read_bytes()
    return Adoption(files, features, sorted(_failing(after) - _failing(load_project(existing))))


def _failing(project: Project) -> set[str]:
    return {each.rule for each in lint(project).problems if each.severity == Severity.ERROR}


def _registries(project: Project) -> dict[str, bytes]:
    files = catalog_copy(project) if "facts" in project.inferred else {}
    if "npcs" in project.inferred:
        project = with_everyone(project)
        if "characters" in project.inferred:  # their friends may be among those just found
            characters = bundled_characters(bundled_sample(), project.facts, project.npc_ids, set(project.characters))
            project = replace(project, characters=characters)
    for section, rows in (("npcs", _npc_rows), ("characters", _character_rows)):
        if section in project.inferred and (body := list(rows(project))):
            path = free_path(f"{project.config.content}/{section}", project.files)
            files[path] = (modeline(path) + "\n".join(body) + "\n").encode()
    return files


def _people(project: Project) -> list[Npc]:
    """Return the NPCs to declare. A role's stand-in is kept if a file names it, or its lines are nobody else's."""
    named = project.used_names("npc")

    def is_needed(stand_in: Npc) -> bool:
        others = [npc for npc in project.roles[stand_in.role] if npc is not stand_in]
        has_profile = any(npc.id in project.profiles for npc in others)
        lines = () if has_profile else project.pools.get(("role", stand_in.role), ())
        return stand_in.id in named or not all(any(is_surely(npc, line) for npc in others) for line in lines)

    people = {npc.id: npc for npc in project.npcs.values() if npc.id != npc.role or is_needed(npc)}
    taken = npc_names(people.values())
    for role, holders in project.roles.items():
        if role in project.npcs and role not in taken:  # `--npc ROLE` must still find somebody
            first = next(npc for npc in holders if npc.id in people)
            people[first.id] = first._replace(aliases=(*first.aliases, role))
    return list(people.values())


def _tolerance(project: Project, npc: Npc) -> str | None:
    """Return the tolerance that the NPC's replies to being confronted were written for, if there is just one."""
    theirs = (line for line in project.dialogue_of(npc) if project.owners.get(line.id, npc.id) == npc.id)
    outcomes = {line.when.outcome for line in theirs} - {None}
    return next((tolerance for tolerance, outcome in OUTCOMES.items() if outcomes == {outcome}), None)


def _npc_rows(project: Project) -> Iterable[str]:
    people = _people(project)
    if people:
        yield "# Inferred from how the lines are named. Correct the names and roles, delete anyone who is"
        yield "# not a person, and give the main cast `tier: 1`. `tolerance`, `secrets` and `knows` can follow."
        yield "npcs:"
    for npc in people:
        yield f"  - id: {inline_yaml(NPC_PREFIX + npc.id.removeprefix(NPC_PREFIX))}"
        yield f"    name: {inline_yaml(npc.name)}"
        yield (
            f"    role: {inline_yaml(npc.role)}"
            if npc.role
            else "    role: unassigned  # no role's dialogue is named after them"
        )
        if tolerance := _tolerance(project, npc):
            yield f"    tolerance: {tolerance}"
        for key, values in (("aliases", npc.aliases), ("locations", npc.locations)):
            if values:
                yield f"    {key}: [{', '.join(map(inline_yaml, values))}]"


def _character_rows(project: Project) -> Iterable[str]:
    yield "# The player characters, and where each one starts. The first is the default."
    yield "characters:"
    for each in project.characters.values():
        yield f"  - id: {inline_yaml(each.id)}"
        tables: dict[str, Mapping[str, object]] = {
            "knows": each.knows,
            "relationships": each.relationships,
            "interactions": each.interactions,
        }
        for key, table in tables.items():
            if table:
                yield f"    {key}:"
            yield from (f"      {inline_yaml(name)}: {value}" for name, value in table.items())
