"""What `sr init` writes: a new project, or with `--adopt` the catalog and registries that were inferred."""

import json
import posixpath
import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from settled_reach_cli.engine.conditions import OUTCOMES
from settled_reach_cli.lint.runner import lint
from settled_reach_cli.loading.config import read_config
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.infer_npcs import is_surely, with_everyone
from settled_reach_cli.loading.loader import Files, bundled_characters, bundled_sample, load_project
from settled_reach_cli.loading.schema import SAMPLES_OWN_FACTS, bundled_root, bundled_schema, content_schema
from settled_reach_cli.loading.yaml.scalars import Verbatim
from settled_reach_cli.loading.yaml.writing import block_yaml
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.content import Character, Npc
from settled_reach_cli.model.features import features_used
from settled_reach_cli.model.project import Project, npc_names
from settled_reach_cli.model.vocabulary import NPC_PREFIX, Severity
from settled_reach_cli.model.wording import numbered

STARTER = Path(__file__).resolve().parent.parent / "starter"
_MODELINE = re.compile(rb"(?<=^# yaml-language-server: \$schema=)\S*(?=schemas/)")
_CHARACTERS = re.compile(rb"^ +characters: \[(.*)\].*\n", re.M)


def modeline(path: str, schema: str = "content") -> str:
    """Return the comment that tells an editor which schema checks the file at this path."""
    return f"# yaml-language-server: $schema={_up_from(path)}schemas/{schema}.schema.json\n"


def _up_from(path: str) -> str:
    return "../" * path.count("/")


def schema_files(config: Config, attribute_keys: Iterable[str] = ()) -> dict[str, bytes]:
    schemas = {name: bundled_schema(name) for name in ("fact-catalog", "scenario", "sr")}
    schemas["content"] = content_schema(config.vocabulary, config.extra_keys)
    keys = schemas["content"]["definitions"]["attribute_key"]["examples"]
    keys += [key for key in attribute_keys if key not in keys]
    return {
        f"schemas/{name}.schema.json": (json.dumps(schema, indent=2, ensure_ascii=False) + "\n").encode()
        for name, schema in schemas.items()
    }


def _copied(folder: Path) -> dict[str, bytes]:
    return {path: data for path, data in read_folder(folder).items() if isinstance(data, bytes)}


def new_project(sample: bool) -> dict[str, bytes]:
    files = _copied(bundled_root() if sample else STARTER)
    return files | schema_files(read_config(files[CONFIG_FILE])[0])


def free_name(stem: str, ending: str, taken: Collection[str]) -> str:
    return next(name + ending for name in numbered(stem, "_") if name + ending not in taken)


def free_path(stem: str, taken: Collection[str]) -> str:
    """Return the path for a new YAML file, numbered if somebody's file has the name."""
    return free_name(posixpath.normpath(stem), ".yaml", taken)


def catalog_copy(project: Project) -> dict[str, bytes]:
    """Return the default catalog, and any of the sample's own facts that are in use, as files of this project."""
    found = {}

    def if_ours(row: re.Match[bytes]) -> bytes:
        return row.group() if set(row[1].decode().split(", ")) <= project.characters.keys() else b""

    for path, data in _copied(bundled_root()).items():
        if path == SAMPLES_OWN_FACTS:
            data = _borrowed_facts(project)
        if path.startswith(Config.fact_catalog + "/") and data:
            new = free_path(f"{project.config.fact_catalog}/{PurePosixPath(path).stem}", project.files)
            found[new] = _MODELINE.sub(_up_from(new).encode(), _CHARACTERS.sub(if_ours, data))
    return found


def _borrowed_facts(project: Project) -> bytes:
    keys = ("id", "description", "characters", "contradicts")
    borrowed = (project.facts[name] for name in project.borrowed_facts)
    facts = [{key: value for key in keys if (value := getattr(fact, key))} for fact in borrowed]
    head = modeline(SAMPLES_OWN_FACTS, "fact-catalog") + "# From the sample story. The game may not know these.\n"
    return (head + block_yaml({"facts": facts})).encode() if facts else b""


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
    for section, written in (("npcs", _npcs_yaml), ("characters", _characters_yaml)):
        if section in project.inferred and (body := written(project)):
            path = free_path(f"{project.config.content}/{section}", project.files)
            files[path] = (modeline(path) + body).encode()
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


def _npcs_yaml(project: Project) -> str:
    def entry(npc: Npc) -> dict[str, Any]:
        role = npc.role or Verbatim("unassigned  # no role's dialogue is named after them")
        more = {"tolerance": _tolerance(project, npc), "aliases": npc.aliases, "locations": npc.locations}
        stated = {key: value for key, value in more.items() if value}
        return {"id": NPC_PREFIX + npc.id.removeprefix(NPC_PREFIX), "name": npc.name, "role": role, **stated}

    head = (
        "# Inferred from how the lines are named. Correct the names and roles, delete anyone who is\n"
        "# not a person, and give the main cast `tier: 1`. `tolerance`, `secrets` and `knows` can follow.\n"
    )
    people = [entry(npc) for npc in _people(project)]
    return head + block_yaml({"npcs": people}) if people else ""


def _characters_yaml(project: Project) -> str:
    def entry(character: Character) -> dict[str, Any]:
        tables = {key: getattr(character, key) for key in ("knows", "relationships", "interactions")}
        stated = {key: {name: Verbatim(each) for name, each in table.items()} for key, table in tables.items() if table}
        return {"id": character.id, **stated}

    head = "# The player characters, and where each one starts. The first is the default.\n"
    return head + block_yaml({"characters": [entry(each) for each in project.characters.values()]})
