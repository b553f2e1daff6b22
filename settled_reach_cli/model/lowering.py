"""The project as the game reads it. The `shipped` profile plays this, and `sr build` writes it."""

from dataclasses import replace

from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import When
from settled_reach_cli.model.features import role_of, unread_features
from settled_reach_cli.model.project import Project


def lowered(project: Project) -> Project:
    """Return the project without the features that the game does not read.

    Every line keeps its place and origin. One that could then never play says what it lacks, in `when.lacks`.
    Events are left whole, since they describe game code.
    """
    return project.as_written.cached(_lower)


def under(project: Project, profile: Profile) -> Project:
    """Return the project as this profile plays it."""
    return lowered(project) if profile.shipped else project.as_written


def _lower(project: Project) -> Project:
    lines = {line.origin: line for line in project.lines}
    for feature in unread_features(project):
        for line in feature.users(project, lines.values()):
            lines[line.origin] = feature.strip(project, line)
    # Lines that have come to the same conditions share them again, and so share a proof.
    shared: dict[tuple[object, ...], When] = {}
    reads_npc = "npc" in project.config.game.reads
    for origin, line in lines.items():
        when = line.when
        if when.npc and not when.lacks:  # if `npc` is unread, its NPC has the role to themselves
            when = when._replace(npc=when.npc if reads_npc else None, role=role_of(project, line))
        lines[origin] = line._replace(when=shared.setdefault(tuple(when), when))
    return replace(project, lines=tuple(lines.values()), lowered_from=project)
