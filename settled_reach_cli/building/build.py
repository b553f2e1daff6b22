"""Whether a project may be built, what makes the build only a draft, and the build as a mapping of paths to bytes."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from settled_reach_cli.analysis.promises import PromiseProof, PromiseVerdict, prove_promises
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.building.content import ExtraKeys, catalog_files, content_files, world
from settled_reach_cli.lint.prove import StoryChecks, check_story
from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lint.rules import duplicate_id
from settled_reach_cli.lint.rules.unwritten import is_unwritten
from settled_reach_cli.lint.runner import Report, lint, reading_errors
from settled_reach_cli.loading.translations import translations, whole
from settled_reach_cli.model.config import SHIPPED
from settled_reach_cli.model.content import Line
from settled_reach_cli.model.features import User, lowered, unread_features, with_conditions
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.translation import names_of
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing
from settled_reach_cli.translation import current_words

_SETTLED_BY_BUILDING = ("not-in-game", "loose-form")
STRINGS = "strings"
WORLD = "world.json"
CASES = "cases.jsonl"


class UnreadUse(NamedTuple):
    user: User  # as written
    origin: Origin
    features: list[str]
    left_out: bool  # never of an event or an NPC, which the rest of the story needs


class Plan(NamedTuple):
    project: Project  # lowered, and without the lines that `omit` leaves out
    lines: list[Line]  # those of its lines that are written
    uses: list[UnreadUse]
    source: Project


def errors_in(project: Project) -> Report:
    """Return a report of only the errors that stop a build.

    A fault in reading a file is one whatever sr.yaml or a comment says, since the build would lack a line, a gate or
    some words. So is a repeated id, since the game's data is keyed by id.
    """
    rules = all_rules()
    # A rule that is off by default may need an extra, which a machine that only builds need not have.
    optional = [name for name, rule in rules.items() if not rule.is_on and project.config.rules.get(name) != "error"]
    report = lint(project, ignore=[*_SETTLED_BY_BUILDING, *optional])
    found = [each for each in report.problems if each.severity == Severity.ERROR]
    forced = reading_errors(project, beside=found)
    has_repeats = project.repeats or len(project.lines_by_id) < len(project.lines)
    if has_repeats and not any(each.rule == duplicate_id.RULE.name for each in found):
        repeats = duplicate_id.check(report.analysis)
        forced += [each._replace(severity=Severity.ERROR) for each in repeats]
    note = "A build needs every line whole, so some findings count here that sr.yaml or a comment excuses."
    return Report(report.analysis, found + forced, [note] if forced else [])


def plan(project: Project, omit: bool) -> Plan:
    """Return what would be built. `omit` leaves out the lines that use what the game does not read."""
    features: dict[Origin, list[str]] = defaultdict(list)
    for feature in unread_features(project):
        for user in feature.all_users(project):
            assert user.origin  # an NPC who is only inferred uses none
            features[user.origin].append(feature.name)
    kept = project
    if omit:
        kept = replace(project, lines=tuple(line for line in project.lines if line.origin not in features))
    built = lowered(kept)
    lines = [line for line in built.lines if not line.when.lacks]
    written = {line.origin for line in lines} if features else set()
    users: list[User] = [*project.lines, *project.events.values(), *project.npcs.values()] if features else []
    uses = [
        UnreadUse(user, user.origin, features[user.origin], isinstance(user, Line) and user.origin not in written)
        for user in users
        if user.origin and user.origin in features
    ]
    return Plan(built, lines, uses, project)


class Unfinished(NamedTuple):
    promises: list[PromiseProof]  # the worst proof of each that is not kept, the broken ones first
    unwritten: list[Line]
    checks: StoryChecks = StoryChecks([], [], [], [])  # only those whose level is error

    def __bool__(self) -> bool:
        return bool(self.promises or self.unwritten or self.checks.findings)


def unfinished_in(plan: Plan, budget: int | None) -> Unfinished:
    analysis = _as_built(plan)
    proofs = list(prove_promises(analysis, budget=budget)) if plan.source.promises else []
    worst: dict[str, PromiseProof] = {}
    for verdict in (PromiseVerdict.BROKEN, PromiseVerdict.UNDECIDED):
        for proof in (each for each in proofs if each.verdict == verdict):
            worst.setdefault(proof.promise.id, proof)
    checks = check_story(analysis, budget=budget, least=Severity.ERROR)
    return Unfinished(list(worst.values()), [line for line in plan.lines if is_unwritten(line.text)], checks)


def _as_built(plan: Plan) -> Analysis:
    project, engine = plan.source, plan.source.config.engine
    # A line that is left out stays, unable to play, so that what names it still means something.
    if gone := {use.origin: use.features[0] for use in plan.uses if use.left_out}:
        lines = (
            with_conditions(each, lacks=gone[each.origin]) if each.origin in gone else each for each in project.lines
        )
        project = replace(project, lines=tuple(lines))
    return Analysis(project, engine if engine.shipped else SHIPPED)


class Build(NamedTuple):
    files: dict[str, bytes]
    lines: int
    facts: int
    cases: int | None  # None: not asked for
    notes: list[str]
    translated: dict[str, int]  # how many of the lines, by language


def build(plan: Plan, with_cases: bool, is_draft: bool = False) -> Build:
    project = plan.project
    sources = {line.origin.path for line in plan.lines} | {use.origin.path for use in plan.uses if use.left_out}
    extra = ExtraKeys(project)
    files = content_files(project, plan.lines, sorted(sources), extra) | catalog_files(project, extra)
    files[WORLD] = _a_row_an_entry(world(project, plan.lines, is_draft)).encode()
    translated = {}
    for po in map(whole, translations(plan.source)):
        words = current_words(plan.source, po, [*names_of(plan.source), *plan.lines])
        text = json.dumps(words, ensure_ascii=False, indent=0, sort_keys=True)
        files[f"{STRINGS}/{po.language}.json"] = f"{text}\n".encode()
        translated[po.language] = sum(line.id in words for line in plan.lines)
    count = None
    if with_cases:
        from settled_reach_cli.building.cases import cases

        rows = dict.fromkeys(json.dumps(row) + "\n" for row in cases(project, plan.lines))
        files[CASES], count = "".join(rows).encode(), len(rows)
    notes = [*extra.notes(sources), *_left_waiting(plan)]
    return Build(files, len(plan.lines), len(project.facts), count, notes, translated)


def _left_waiting(plan: Plan) -> Iterator[str]:
    """Yield a note if something that is built waits for a line that is left out, or replies to one."""
    project = plan.project
    gone = {use.user.id for use in plan.uses if use.left_out}.difference(project.events)
    if not gone:
        return
    gated: list[User] = [*plan.lines, *project.events.values(), *project.npcs.values()]
    asked = [(each.id, name) for each in gated for gate in each.gates for name in gate.items]
    answered = [(line.id, name) for line in plan.lines for name in line.when.replies_to]
    for named, loss in ((asked, "a `played` will never hold"), (answered, "a `replies_to` will never be met")):
        if lost := [(item, name) for item, name in named if name in gone]:
            missing = listing(sorted({name for _, name in lost}), most=5)
            yield f"The build leaves out {missing}, so {loss} in {listing(dict(lost), most=5)}."


def _a_row_an_entry(document: dict[str, Any]) -> str:
    """Return JSON that compares well row by row. json's own indentation is far slower."""
    sections = []
    for key, value in document.items():
        if isinstance(value, dict) and value:
            rows = ",\n".join(f"    {json.dumps(name)}: {json.dumps(entry)}" for name, entry in value.items())
            sections.append(f'  "{key}": {{\n{rows}\n  }}')
        else:
            sections.append(f'  "{key}": {json.dumps(value)}')
    return "{\n" + ",\n".join(sections) + "\n}\n"
