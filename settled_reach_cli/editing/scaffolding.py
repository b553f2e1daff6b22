"""The files of a new project, and a copy of the default catalog."""

import json
import posixpath
import re
from collections.abc import Collection, Iterable
from itertools import count
from pathlib import Path, PurePosixPath

from settled_reach_cli.loading.bundled import SAMPLES_OWN_FACTS, bundled_root
from settled_reach_cli.loading.config import read_config
from settled_reach_cli.loading.schema.validator import bundled_schema, content_schema
from settled_reach_cli.loading.sources.disk import read_folder
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.project import Project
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


def free_name(stem: str, ending: str, taken: Collection[str]) -> str:
    names = (f"{stem}_{number}{ending}" if number > 1 else stem + ending for number in count(1))
    return next(name for name in names if name not in taken)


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
    rows = []
    for name in project.borrowed_facts:
        fact = project.facts[name]
        rows += [f"  - id: {name}", f"    description: {inline_yaml(fact.description)}"]
        lists = {"characters": fact.characters, "contradicts": fact.contradicts}
        rows += [f"    {key}: [{', '.join(values)}]" for key, values in lists.items() if values]
    head = modeline(SAMPLES_OWN_FACTS, "fact-catalog") + "# From the sample story. The game may not know these.\n"
    return "\n".join([head + "facts:", *rows, ""]).encode() if rows else b""
