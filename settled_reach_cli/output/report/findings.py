"""Lint's findings as the report's cards. Each card counts the findings that it stands for, and names their lines."""

import re
from collections import defaultdict

from settled_reach_cli.lint.rule import all_rules
from settled_reach_cli.lint.runner import Finding, Report
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import Origin
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.output.terminal import visible

Json = dict[str, object]
_SOURCE_WIDTH = 160
# A folded card lists its findings itself, so the advice on how to list them in a terminal goes.
_HOW_TO_LIST = re.compile(r", and `--select [^`]+` lists [^.]*|`--select [^`]+` lists [^.]*\. ?")


def _for_the_page(advice: str) -> str:
    """Return advice that was written for `sr lint`, as it applies to a reader of the report."""
    return _HOW_TO_LIST.sub("", advice).replace("`--engine ", "`sr report --engine ").strip()


class _Cards:
    def __init__(self, report: Report, line_ids: list[str]) -> None:
        self.report = report
        self._by_origin = {line.origin: number for number, line in enumerate(report.project.lines)}
        self._by_id = {name: number for number, name in reversed(list(enumerate(line_ids)))}

    def line_of(self, problem: Problem) -> int | None:
        """Return the number of the problem's line. Its place tells apart two lines with one id."""
        place = problem.place
        if problem.line_id and isinstance(place, Origin):
            for length in range(len(place.pointer), 0, -1):
                number = self._by_origin.get(Origin(place.path, place.pointer[:length]))
                if number is not None and self.report.project.lines[number].id == problem.line_id:
                    return number
        return self._by_id.get(problem.line_id or "")

    def single(self, finding: Finding, problems: list[Problem]) -> Json:
        row = self.report.project.file(finding.path).line_text(finding.line)
        start = finding.column - 1
        end = finding.end_column - 1 if finding.end_line == finding.line else len(row)
        parts = row[max(0, start - _SOURCE_WIDTH) : start].lstrip(), row[start:end], row[end:]
        return {
            **{key: getattr(finding, key) for key in ("rule", "severity", "message")},
            "help": _for_the_page(finding.help),
            "place": f"{finding.path}:{finding.line}",
            "source": [visible(part[:_SOURCE_WIDTH]) for part in parts] if row.strip() else None,
            "members": [{"line": self.line_of(each)} for each in problems],
        }

    def folded(self, severity: Severity, problems: list[Problem]) -> Json | None:
        """Return one card for all of a rule's problems at one level, if the rule sums them up."""
        rule = all_rules()[problems[0].rule]
        summary = rule.fold(self.report.analysis, problems) if rule.fold and len(problems) > 1 else None
        if not summary:
            return None
        return {
            "rule": rule.name,
            "severity": severity,
            "message": summary[0],
            "help": _for_the_page(summary[1]),
            "members": [
                {"line": self.line_of(each), "message": each.message, "place": each.place.path} for each in problems
            ],
        }


def finding_cards(report: Report, line_ids: list[str]) -> list[Json]:
    """Return the cards, the worst first. They name a line by its index in `line_ids`."""
    cards = _Cards(report, line_ids)
    groups: dict[tuple[str, Severity], list[Problem]] = defaultdict(list)
    for problem in report.problems:
        groups[problem.rule, problem.severity or all_rules()[problem.rule].severity].append(problem)
    rows, single = [], []
    for (_, severity), problems in groups.items():
        if card := cards.folded(severity, problems):
            rows.append(card)
        else:
            single += problems
    alike: dict[Finding, list[Problem]] = defaultdict(list)  # as of a default that many lines share
    for problem in sorted(single, key=lambda each: each.place.path):
        alike[report.locate(problem)._replace(line_id=None)].append(problem)
    in_order = sorted(alike, key=lambda each: (each.path, each.line, each.column, each.rule))
    rows += [cards.single(each, alike[each]) for each in in_order]
    return sorted(rows, key=lambda row: list(Severity).index(Severity(str(row["severity"]))))
