"""An id stands twice.

Ids are unique across the project, for lines, facts, NPCs, characters, events, triangles, variables and promises alike,
and no two NPCs share an alias. The ids of two lines, two events or two promises must differ in more than case, since
they name files. Both places are reported.
"""

from collections import Counter, defaultdict

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO, says
from settled_reach_cli.lint.file_names import SAME_FILE, clashes, items_that_name_files
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.loading.positions import where
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import shown

BAD = HELLO + says("pilot_hello", "Off you go.")
GOOD = HELLO + says("pilot_bye", "Off you go.")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    places: dict[tuple[str, str], dict[Origin, None]] = defaultdict(dict)
    for section, name, first, later in project.repeats:
        key = "key" if section == "attributes" else "id"
        places[section, name].update({first.at(key): None, later.at(key): None})
    lines = [(name, place) for name, place in project.unread_lines if isinstance(place, Origin)]
    if lines or len(project.lines_by_id) < len(project.lines):
        counts = Counter([line.id for line in project.lines] + [name for name, _ in lines])
        for name, origin in [(line.id, line.origin) for line in project.lines if counts[line.id] > 1] + lines:
            places["lines", name][origin.at("id")] = None
    for npc in project.npcs.values():
        for index, alias in enumerate(npc.aliases if npc.origin else ()):
            owner = project.npcs[project.npc_ids[alias]]
            if owner.id != npc.id and npc.origin and owner.origin:
                theirs = ("aliases", owner.aliases.index(alias)) if alias in owner.aliases else ("id",)
                places["npcs", alias].update({owner.origin.at(*theirs): None, npc.origin.at("aliases", index): None})
    for (section, name), found in places.items():
        origins, line_id = list(found), name if section == "lines" else None
        for origin in origins if len(origins) > 1 else ():
            message = f"{shown(name)} also stands at {where(project, origins[origin == origins[0]])}."
            yield RULE.problem(origin, message, "Rename one of them, or delete the copy.", line_id)
    yield from _alike_but_for_case(project)


def _alike_but_for_case(project: Project) -> Problems:
    for kind, items in items_that_name_files(project).items():
        for name, other in clashes(items):
            ours, theirs = items[name].origin.at("id"), items[other].origin.at("id")
            message = f"{shown(name)} and {shown(other)}, at {where(project, theirs)}, {SAME_FILE}."
            yield RULE.problem(ours, message, "Rename one of them.", name if kind == "line" else None)


RULE = Rule("duplicate-id", Severity.ERROR, __doc__, BAD, GOOD, check)
