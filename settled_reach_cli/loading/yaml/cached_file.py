"""A source file that keeps what has been worked out from its text."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, cast

from settled_reach_cli.model.source import SourceFile

Settings = TypeVar("Settings")
Result = TypeVar("Result")


class CachedFile(SourceFile):
    """A loader keeps an unchanged file from one load to the next, so its results outlive each project."""

    @cached_property
    def results(self) -> dict[object, tuple[Any, Any]]:
        """Return, for each function that has been run, the settings that it was given and its result."""
        return {}


def cached(file: SourceFile, build: Callable[[SourceFile, Settings], Result], settings: Settings) -> Result:
    """Return `build(file, settings)`, computed once if the file is one that keeps results."""
    if not isinstance(file, CachedFile):
        return build(file, settings)
    if build not in file.results or file.results[build][0] != settings:
        file.results[build] = settings, build(file, settings)
    return cast(Result, file.results[build][1])


def forget(file: SourceFile, build: object) -> None:
    """Free the result of `build`, if the file holds one."""
    if isinstance(file, CachedFile):
        file.results.pop(build, None)


def with_names(file: SourceFile, names: Mapping[str, frozenset[str]]) -> SourceFile:
    """Return a copy of the file with these `names`, and the same results."""
    copy = replace(file, names=names)
    if isinstance(file, CachedFile) and isinstance(copy, CachedFile):
        copy.results.update(file.results)
    return copy
