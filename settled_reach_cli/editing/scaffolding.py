"""The files of a new project, and the registries of an adopted one."""

import json
import posixpath
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from settled_reach_cli.engine.conditions import OUTCOMES
from settled_reach_cli.loading.build.infer_npcs import is_surely
from settled_reach_cli.loading.bundled import bundled_root
from settled_reach_cli.loading.config import read_config
from settled_reach_cli.loading.schema.validator import bundled_schema, content_schema
from settled_reach_cli.loading.sources.disk import read_folder
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.content import Npc
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import NPC_PREFIX
from settled_reach_cli.scenarios.to_yaml import inline_yaml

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


def catalog_copy(project: Project) -> dict[str, bytes]:
    """Return the bundled catalog, as files of this project."""
    config, found = project.config, {}

    def if_ours(row: re.Match[bytes]) -> bytes:
        return row.group() if set(row[1].decode().split(", ")) <= project.characters.keys() else b""

    for path, data in _copied(bundled_root()).items():
        if path.startswith(Config.fact_catalog + "/"):
            new = posixpath.normpath(f"{config.fact_catalog}/{path.partition('/')[2]}")
            found[new] = _MODELINE.sub(_up_from(new).encode(), _CHARACTERS.sub(if_ours, data))
    return found


def adoption(project: Project) -> dict[str, bytes]:
    """Return what was inferred, as files for the writer to correct."""
    config = project.config
    files = catalog_copy(project) if "facts" in project.inferred else {}
    for section, rows in (("npcs", _npc_rows), ("characters", _character_rows)):
        if section in project.inferred and (body := list(rows(project))):
            path = posixpath.normpath(f"{config.content}/{section}.yaml")
            files[path] = (modeline(path) + "\n".join(body) + "\n").encode()
    return files


def _people(project: Project) -> list[Npc]:
    """Return the NPCs to declare. A role's stand-in is kept if a file names it, or it has lines of its own."""
    named = project.used_names("npc")

    def is_needed(stand_in: Npc) -> bool:
        others = [npc for npc in project.roles[stand_in.role] if npc is not stand_in]
        lines = project.pools.get(("role", stand_in.role), ())
        return stand_in.id in named or not all(any(is_surely(npc, line) for npc in others) for line in lines)

    return [npc for npc in project.npcs.values() if npc.id != npc.role or is_needed(npc)]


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
