"""Reading sr.yaml."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

from settled_reach_cli.loading.read.file import ReadFile, Unreadable, read_file
from settled_reach_cli.loading.schema import ALL_KEYS, config_validator
from settled_reach_cli.model.config import (
    CONFIG_FILE,
    LANGUAGE,
    VOICE_LOCK,
    YAML_ENDINGS,
    Assumed,
    Box,
    Config,
    Game,
    Limits,
    Vocabulary,
    profile_from,
)
from settled_reach_cli.model.features import FEATURES
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import Origin, Span
from settled_reach_cli.model.variables import as_tuple

_PO_NAME = re.compile(r"(?!\.|~\$).+\.po(?:\.txt)?", re.I)
_GLOB = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def read_config(data: bytes | Unreadable | None) -> tuple[Config, ReadFile | None]:
    """Return the settings, and the file as read. A setting with a fault keeps its default, and spoils no other."""
    if data is None:
        return Config(), None
    read = read_file(CONFIG_FILE, data, Config())
    values: dict[str, Any] = {}
    for document in read.documents:
        values |= _valid_settings(document or {})
    read.problems.extend(_own_keys_given_away(read))
    if not values.get("exclude"):
        values["exclude"] = _unparsed_globs(read)
    assumed = {key: type(Assumed._field_defaults[key])(value) for key, value in values.get("assumed", {}).items()}
    config = Config(
        engine=profile_from(values.get("engine", {})),
        game=_game(values, read),
        rules=values.get("rules", {}),
        exclude=as_tuple(values.get("exclude")),
        defaults=values.get("defaults", {}),
        extra_keys=tuple(key for key in as_tuple(values.get("extra_keys")) if key not in ALL_KEYS),
        limits=Limits(**{key: int(value) for key, value in values.get("limits", {}).items()}),
        vocabulary=Vocabulary(**{key: as_tuple(value) for key, value in values.get("vocabulary", {}).items()}),
        text_box={kind: Box(int(box["columns"]), int(box["rows"])) for kind, box in values.get("text_box", {}).items()},
        assumed=Assumed(**assumed),
        **_paths(values.get("paths", {}), read),
    )
    return config, read


def _game(values: dict[str, Any], read: ReadFile) -> Game:
    settings = values.get("game") or {}
    reads = as_tuple(settings.get("reads"))
    if "game" in values:
        is_sure = any(isinstance(each, dict) and each.get("game") == values["game"] for each in read.documents)
    else:
        may_say = not read.file.text or re.search(r"^[^#\n]*\b(?:game|reads|loads)\b", read.file.text, re.M)
        is_sure = not (read.problems and may_say)
    reads_all = "all" in reads
    return Game(frozenset(FEATURES if reads_all else reads), settings.get("loads", "source"), reads_all, is_sure)


def _own_keys_given_away(read: ReadFile) -> Iterator[Problem]:
    """Yield a problem for each of sr's keys in `extra_keys`. To pass over one would be to check another story."""
    for number, document in enumerate(read.documents):
        given = (document or {}).get("extra_keys")
        place = Origin(CONFIG_FILE, (number, "extra_keys"))
        for index, key in enumerate(given if isinstance(given, list) else [given]):
            if isinstance(key, str) and key in ALL_KEYS:
                yield Problem(
                    "schema",
                    place.at(index) if isinstance(given, list) else place,
                    f"`{key}` is one of sr's own keys, so it cannot be passed over as the game's.",
                    "Take it out of `extra_keys`. If the game means something else by it, give the game's key "
                    "another name, and list that.",
                )


def _valid_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Return the settings without the values that do not fit the schema."""

    def kept(value: Any, wrap: Callable[[Any], Any]) -> Any:
        if config_validator().fits(wrap(value)):
            return value
        if isinstance(value, list):
            value = [each for each in value if config_validator().fits(wrap([each]))]
        elif isinstance(value, dict):
            parts = {key: kept(each, partial(_inside, wrap, key)) for key, each in value.items()}
            value = {key: each for key, each in parts.items() if each is not None}
        return value if config_validator().fits(wrap(value)) else None

    return kept(settings, lambda value: value) or {}


def _inside(wrap: Callable[[Any], Any], key: str, value: Any) -> Any:
    return wrap({key: value})


def _unparsed_globs(read: ReadFile) -> list[str]:
    """Return the globs of an `exclude` that is not YAML, such as `exclude: *.old.yaml`, so that they still apply."""
    spans = [each.place for each in read.unread if "exclude" in each.words and isinstance(each.place, Span)]
    source = " ".join(read.file.text[span.start : span.end] for span in spans)
    return re.findall(r"[^\s,\[\]\"':#]*[*/.][^\s,\[\]\"']*", re.sub(r"\s#.*", "", source[:5000]))


def _paths(given: dict[str, str], read: ReadFile) -> dict[str, Any]:
    paths = {}
    for key, path in given.items():
        tidy = posixpath.normpath(path.strip().replace("\\", "/"))
        if tidy.split("/")[0] in ("", "..") or ":" in tidy:
            message, cure = "This folder is outside the project.", "Name a folder below the one that holds sr.yaml."
            read.problems.append(Problem("schema", Origin(CONFIG_FILE, (0, "paths", key)), message, cure))
        else:
            paths[key] = tidy
    return paths


@lru_cache(maxsize=256)
def _pattern(glob: str) -> re.Pattern[str]:
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", glob.replace("\\", "/").removeprefix("./").strip("/"))
    body = "".join(_GLOB.get(part) or re.escape(part) for part in parts)
    return re.compile(f"{'' if '/' in glob.rstrip('/') else '(?:.*/)?'}{body}(?:/.*)?", re.S)


def matches(path: str, glob: str, config: Config) -> bool:
    """Return whether the path matches.

    A glob starts at the project or at its content folder. Without a slash, it matches a name at any depth.
    """
    pattern = _pattern(glob)
    return bool(pattern.fullmatch(path) or pattern.fullmatch(path.removeprefix(config.content + "/")))


def is_wanted(path: str, config: Config) -> bool:
    """Return whether a path, from the project's folder, is one of the project's YAML files."""
    return path.lower().endswith(YAML_ENDINGS) and path != CONFIG_FILE and is_in_story(path, config)


def is_in_story(path: str, config: Config) -> bool:
    """Return whether a path lies in one of the two folders, and is neither hidden nor excluded."""
    for folder in (config.content, config.fact_catalog):
        if folder == "." or path.startswith(folder + "/"):
            below = path if folder == "." else path[len(folder) + 1 :]
            hidden = any(part.startswith((".", "~$")) for part in below.split("/"))
            return not hidden and not is_excluded(path, config)
    return False


def translation_path(language: str, config: Config) -> str:
    return posixpath.normpath(f"{config.translations}/{language}.po")


def language_of(path: str, config: Config) -> str | None:
    """Return the language, if the path is where the project keeps its translation."""
    name = posixpath.basename(path).removesuffix(".po")
    is_ours = path == translation_path(name, config) and LANGUAGE.fullmatch(name) and not is_excluded(path, config)
    return name if is_ours else None


def is_production_file(path: str, config: Config) -> bool:
    """Return whether the path is voice.lock, or a .po file among the translations, whatever it is called."""
    folder, name = posixpath.split(path)
    is_po = (folder or ".") == config.translations and _PO_NAME.fullmatch(name) and not is_excluded(path, config)
    return path == VOICE_LOCK or bool(is_po)


def is_excluded(path: str, config: Config) -> bool:
    return any(matches(path, glob, config) for glob in config.exclude)


def defaults_for(path: str, config: Config) -> dict[str, str]:
    """Return the defaults that sr.yaml gives a file. Where several globs match, the later one wins."""
    return {
        key: value
        for glob, defaults in config.defaults.items()
        if matches(path, glob, config)
        for key, value in defaults.items()
    }
