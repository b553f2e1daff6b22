"""Running the rules that take a search. Levels and `# sr: ignore` comments apply to them as to any other."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from settled_reach_cli.analysis.checks.dead_ends import can_end
from settled_reach_cli.analysis.checks.found import Found
from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule, all_rules, line_id
from settled_reach_cli.lint.runner import Finding, Report
from settled_reach_cli.lint.suppressions import Silencer, suppressions_of
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.solver.translation.variables import FOR_PROMISES


class CheckFinding(NamedTuple):
    problem: Problem  # with its rule, place and settled severity
    found: Found

    def fails(self, level: Severity = Severity.ERROR, allow_undecided: bool = False) -> bool:
        is_counted = bool(self.found.witness) or not allow_undecided
        return is_counted and (self.problem.severity or Severity.ERROR).at_least(level)

    def located(self, analysis: Analysis) -> Finding:
        return Report(analysis, [], []).locate(self.problem)

    def as_scenario(self) -> dict[str, Any] | None:
        return self.found.as_scenario(self.problem.rule)


class StoryChecks(NamedTuple):
    findings: list[CheckFinding]  # the worst first, one for each character. An undecided one has no witness
    suppressed: list[CheckFinding]
    rules: list[str]  # those that ran
    cannot_end: list[str]  # the characters for whom `dead-end` had no ending to look for

    def fails(self, level: Severity = Severity.ERROR, allow_undecided: bool = False) -> bool:
        return any(each.fails(level, allow_undecided) for each in self.findings)

    def only(self, names: Collection[str]) -> "StoryChecks":
        """Return what concerns these rules, and the lines and events with these ids."""

        def kept(findings: list[CheckFinding]) -> list[CheckFinding]:
            return [each for each in findings if each.problem.rule in names or each.found.item.id in names]

        names_items = any(name not in all_rules() for name in names)
        rules = [name for name in self.rules if names_items or name in names]
        return StoryChecks(kept(self.findings), kept(self.suppressed), rules, self.cannot_end)

    def folded(self) -> list[tuple[CheckFinding, list[str]]]:
        """Return one finding for the characters of whom the same is said, with those characters."""
        groups: dict[object, list[CheckFinding]] = {}
        for each in self.findings:
            groups.setdefault((each.problem.rule, each.found.item.origin, each.problem.message), []).append(each)
        return [(group[0], [each.found.character for each in group]) for group in groups.values()]


def story_rules() -> list[str]:
    return [name for name, rule in all_rules().items() if rule.search]


def check_story(
    analysis: Analysis,
    character: str | None = None,
    budget: int | None = None,
    progress: Callable[[str], None] = lambda label: None,
    least: Severity = Severity.INFO,
    only_of_words: bool = False,
) -> StoryChecks:
    """Run each check that sr.yaml leaves on, at `least` that level, under the analysis's profile."""
    analysis, project = analysis.strict, analysis.project
    levels = {rule: rule.level_under(project.config.rules) for rule in all_rules().values() if rule.search}
    chosen = {rule: Severity(x) for rule, x in levels.items() if x != "off" and Severity(x).at_least(least)}
    chosen = {rule: level for rule, level in chosen.items() if rule.reads_words or not only_of_words}
    reaches = [x for name, x in analysis.reaches(None, FOR_PROMISES, budget).items() if character in (None, name)]
    findings = []
    for rule, level in chosen.items():
        for reach in reaches:
            progress(f"Looking for {rule.name}, as the {reach.character}")
            findings += [_placed(rule, level, each) for each in rule.search(analysis, reach)] if rule.search else []
    findings.sort(key=lambda each: (not each.found.witness, [*Severity].index(each.problem.severity or Severity.ERROR)))
    silencer = Silencer(project.as_written, suppressions_of(project.as_written) if findings else ())
    kept = set(map(id, silencer.sift([each.problem for each in findings])))
    return StoryChecks(
        [each for each in findings if id(each.problem) in kept],
        [each for each in findings if id(each.problem) not in kept],
        [rule.name for rule in chosen],
        [reach.character for reach in reaches if not can_end(reach)],
    )


def _placed(rule: Rule, level: Severity, found: Found) -> CheckFinding:
    place = found.item.origin.at("id")
    return CheckFinding(Problem(rule.name, place, found.message, found.help, line_id(found.item), level), found)
