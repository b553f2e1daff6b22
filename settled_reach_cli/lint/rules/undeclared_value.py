"""A mood, trigger, topic or attribute key has not been declared.

sr knows only some of the game's values. The lines still play, and each value is reported once. Topics are reported only
when some are declared, and characters only while there is no `characters` registry.
"""

from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO
from settled_reach_cli.lint.rule import Problems, Rule, mentions_of
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import near_miss, shown

BAD = HELLO + "    mood: [wistful]\n"
GOOD = BAD.replace("wistful", "warm")


def check(analysis: Analysis) -> Problems:
    project = analysis.project
    if project.has_unopened_file:
        return
    for kind, name in _undeclared(project):
        first = next(mentions_of(project, kind, [name]), None)
        if first is None:
            continue
        if kind == "attribute_key":
            cure = f"declare it in any content file: `attributes: [{{key: {name}}}]`."
        elif kind == "character":
            cure = "list your characters under `characters:`; `sr init --adopt` writes that for you."
        else:
            cure = f"declare it in sr.yaml: `vocabulary: {{{kind}s: [{name}]}}`."
        files = frozenset(project.paths_naming(kind, [name]))
        message = f"The {kind.replace('_', ' ')} {shown(name)} is not declared. Its lines still play."
        yield RULE.problem(
            first.origin, message, f"If the game has it, {cure}", first.line_id, subject=name, also_in=files
        )


def _undeclared(project: Project) -> Iterator[tuple[str, str]]:
    for kind in ("mood", "trigger", "topic", "attribute_key"):
        known = project.known[kind]
        names = project.used_names(kind).difference(known, project.unread_words("attributes")) if known else ()
        yield from ((kind, name) for name in sorted(names) if not near_miss(name, known))
    if "characters" in project.inferred:
        yield from (("character", name) for name, each in project.characters.items() if each.guessed)


RULE = Rule("undeclared-value", Severity.WARNING, __doc__, BAD, GOOD, check)
