"""The lines and the facts, in the form that the game loads."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from settled_reach_cli.building.extra_keys import ExtraKeys
from settled_reach_cli.building.yaml_text import quoted, yaml_file
from settled_reach_cli.model.config import Config
from settled_reach_cli.model.content import DEFAULT_PRIORITY, Fact, Line
from settled_reach_cli.model.gates import as_prerequisites
from settled_reach_cli.model.project import Project

CONTENT = "content"
CATALOG = "fact-catalog"


def content_files(
    project: Project, lines: Iterable[Line], sources: Iterable[str], extra: ExtraKeys
) -> dict[str, bytes]:
    """Return a file for each of the `sources`, even one whose lines were all left out."""
    names = {path: f"{CONTENT}/{_below_its_folder(path, project.config)}" for path in sources}
    files: dict[str, list[Line]] = {name: [] for name in names.values()}
    for line in lines:
        files[names[line.origin.path]].append(line)
    return {name: yaml_file([_line(line, extra) for line in own]) for name, own in files.items()}


def catalog_files(project: Project, extra: ExtraKeys) -> dict[str, bytes]:
    config = Config() if "facts" in project.inferred else project.config
    files = defaultdict(list)
    for fact in project.facts.values():
        files[f"{CATALOG}/{_below_its_folder(fact.origin.path, config)}"].append(_fact(fact, extra))
    return {name: yaml_file({"facts": facts}) for name, facts in files.items()}


def _below_its_folder(path: str, config: Config) -> str:
    folders = [each for each in (config.content, config.fact_catalog) if path.startswith(f"{each}/")]
    return path.removeprefix(f"{max(folders, key=len)}/") if folders else path.rpartition("../")[2]


def _line(line: Line, extra: ExtraKeys) -> dict[str, Any]:
    when = line.when
    values: dict[str, Any] = {"id": line.id}
    if when.character:
        values["character"] = when.character
    if when.role:
        values["role"] = when.role
    if when.npc:
        values["npc"] = when.npc
    values["text"] = quoted(line.text)
    if when.location:
        values["location"] = when.location
    if when.trigger:
        values.update(trigger=when.trigger, priority=line.priority)
    else:
        terms = {
            "replies_to": when.replies_to,
            "access": when.access,
            "trust": when.trust,
            "situation": when.situations,
        }
        values.update({key: value for key, value in terms.items() if value})
        if line.priority != DEFAULT_PRIORITY and not when.by_player:
            values["priority"] = line.priority
        if line.moods:
            values["mood"] = line.moods
        if line.topics:
            values["topic"] = line.topics
        if when.outcome:
            values["outcome"] = when.outcome
        if when.by_player:
            values["speaker"] = "player"
    if when.gates:
        values["prerequisites"] = as_prerequisites(when.gates)
    if line.once:
        values["once"] = True
    if line.cooldown:
        values["cooldown"] = line.cooldown
    if line.weight:
        values["weight"] = line.weight
    if line.tags:
        values["tags"] = line.tags
    extra.add_to_line(values, line)
    return values


def _fact(fact: Fact, extra: ExtraKeys) -> dict[str, Any]:
    values: dict[str, Any] = {"id": fact.id, "description": quoted(fact.description)}
    if fact.characters:
        values["characters"] = fact.characters
    if fact.typical:
        values["typical_confidence"] = tuple(map(str, fact.typical))
    extra.add_to_fact(values, fact)
    return values
