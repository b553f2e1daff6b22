"""The project as the game reads it. The `shipped` profile plays this, and `sr build` writes it."""

from collections.abc import Iterable
from dataclasses import replace

from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.content import Event, Line, Npc, When
from settled_reach_cli.model.features import FRESH_FIRST, role_of, unread_features, with_conditions
from settled_reach_cli.model.project import Project


def under(project: Project, profile: Profile) -> Project:
    """Return the project as this profile plays it: under `shipped`, without the features that the game does not read.

    Every line keeps its place and origin. One that could then never play says what it lacks, in `when.lacks`.
    Events and NPCs may use any gate, since they describe game code. If nothing changes, it is the project as written.
    """
    return project.as_written.cached(_stripped) if profile.shipped else project.as_written


def switches_in_force(project: Project, profile: Profile) -> Profile:
    """Return the profile without the switch that the game does not read."""
    is_unread = profile.shipped and FRESH_FIRST not in project.config.game.reads
    return profile._replace(fresh_first=False) if is_unread else profile


def lowered(project: Project) -> Project:
    """Return what `shipped` plays, with each NPC's dialogue filed under their role, as the game keeps it."""
    return project.as_written.cached(_filed_by_role)


def _stripped(project: Project) -> Project:
    lines: dict[object, Line] = {}
    events, npcs = dict(project.events), dict(project.npcs)
    for feature in unread_features(project):
        for user in feature.all_users(project, lines.values() if lines else None):
            if isinstance(user, Event):
                events[user.id] = feature.strip(project, events[user.id])
            elif isinstance(user, Npc):
                npcs[user.id] = feature.strip(project, npcs[user.id])
            else:
                lines = lines or {each.origin: each for each in project.lines}
                lines[user.origin] = feature.strip(project, user)
    stripped = _with_lines(project, lines.values()) if lines else project
    if (events, npcs) == (project.events, project.npcs):
        return stripped
    return replace(stripped, events=events, npcs=npcs, lowered_from=project)


def _filed_by_role(project: Project) -> Project:
    reads_npc = "npc" in project.config.game.reads

    def filed(line: Line) -> Line:
        if not line.when.npc or line.when.lacks:
            return line
        # If `npc` is unread, this line's NPC has the role to themselves.
        return with_conditions(line, npc=line.when.npc if reads_npc else None, role=role_of(project, line))

    stripped = project.cached(_stripped)
    return _with_lines(stripped, map(filed, stripped.lines))


def _with_lines(project: Project, lines: Iterable[Line]) -> Project:
    # Lines that have come to the same conditions share them again, and so share a proof.
    shared: dict[tuple[object, ...], When] = {}
    kept = tuple(line._replace(when=shared.setdefault(tuple(line.when), line.when)) for line in lines)
    return replace(project, lines=kept, lowered_from=project.as_written)
