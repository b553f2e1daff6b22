"""A request's parameters. A wrong one raises SrError, and null counts as left out."""

from collections.abc import Mapping
from typing import Any, TypeVar

from lsprotocol import types

from settled_reach_cli.model.config import PROFILES, Profile
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project, pick

T = TypeVar("T")
Json = dict[str, Any]
_KINDS: dict[type, str] = {str: "text", int: "a whole number", list: "a list", dict: "an object", bool: "true or false"}


def _wrong(what: str) -> SrError:
    return SrError(f"In the editor's request, {what}.", "Check that sr and the editor's extension are up to date.")


def optional(params: Mapping[str, Any], key: str, kind: type[T]) -> T | None:
    value = params.get(key)
    if value is not None and type(value) is not kind:
        raise _wrong(f"`{key}` must be {_KINDS[kind]}")
    return value


def required(params: Mapping[str, Any], key: str, kind: type[T]) -> T:
    value = optional(params, key, kind)
    if value is None:
        raise _wrong(f"`{key}` is missing")
    return value


def texts(params: Mapping[str, Any], key: str) -> list[str]:
    values = optional(params, key, list) or []
    if not all(isinstance(each, str) for each in values):
        raise _wrong(f"`{key}` must be a list of text")
    return values


def position_in(params: Mapping[str, Any]) -> types.Position:
    given = required(params, "position", dict)
    try:
        return types.Position(required(given, "line", int), required(given, "character", int))
    except ValueError:
        raise _wrong("`position` is out of range") from None


def profiles(project: Project) -> dict[str, Profile]:
    """Return the built-in profiles and the one in sr.yaml, by name."""
    return {**PROFILES, project.config.engine.name: project.config.engine}


def profile_in(project: Project, params: Mapping[str, Any]) -> Profile:
    """Return the profile named, or the project's own. A dormant line's witness names one with greetings added."""
    name = optional(params, "profile", str) or project.config.engine.name
    usual = profiles(project)
    with_greetings = {each.with_greetings.name: each.with_greetings for each in usual.values()}
    return with_greetings.get(name) or pick("profile", name, usual)


def error_words(error: SrError) -> str:
    """Return what is wrong and its cure, as the text of an answer's `error`."""
    return f"{error.message} {error.help}".strip()
