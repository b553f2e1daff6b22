"""Lint's findings and fixes, as text, JSON, SARIF and GitHub annotations; and the pages of `sr rule`."""

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote

from settled_reach_cli import __version__
from settled_reach_cli.editing.fixing import Fixed, fixable
from settled_reach_cli.lint.rule import Rule, all_rules, severity_of
from settled_reach_cli.lint.rules import not_in_game
from settled_reach_cli.lint.runner import Finding, Report, in_file_order, without_repeats
from settled_reach_cli.loading.git import TrackedFiles
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.prose import width
from settled_reach_cli.model.source import SourceFile
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.documents import fields
from settled_reach_cli.output.terminal import Printer, ShownPath, place, visible

SEVERITY_STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow", Severity.INFO: "bold blue"}
_ROW = 100  # characters of source shown around the place
_MANY = 100  # findings of one rule and level: from here on, text shows only the first
_FIRST = 10
_WHOLE_ROWS = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_SARIF_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_LINK = re.compile(r"\[([^\[\]]*)\](?=\()")
REGENERATE = "sr rule --format markdown > docs/rules.md"
_SEARCH = "It takes a search, so it runs in `sr prove`, and not in `sr lint`."
_ALSO_SEARCH = "`sr lint` reports the plain cases, and `sr prove` also those that take a search."
_REGISTRY = "It is applied only in a project that has an NPC registry."


class Summary(NamedTuple):
    """Many of one rule's findings, folded into one."""

    rule: str
    severity: Severity
    message: str
    help: str


def _worst_first(summaries: list[Summary]) -> list[Summary]:
    return sorted(summaries, key=lambda each: list(Severity).index(each.severity))


def _by_rule(report: Report, unfold: Collection[str]) -> tuple[list[Problem], list[Summary]]:
    """Return the problems that no rule sums up, and the summaries of the others."""
    single, summaries = [], []
    for name, group in grouped(report.problems, lambda each: each.rule).items():
        if (fold := all_rules()[name].fold) and len(group) > 1 and name not in unfold:
            summaries.append(Summary(name, severity_of(group[0]), *fold(report.analysis, group)))
        else:
            single += group
    return single, _worst_first(summaries)


def _by_subject(report: Report, found: list[Problem], unfold: Collection[str]) -> tuple[list[Problem], list[Summary]]:
    """Return the problems that stand alone, and a row for each subject that several of a rule's problems share."""
    single, rows = [], []
    for (name, _), group in grouped(found, lambda each: (each.rule, each.subject)).items():
        if (fold := all_rules()[name].fold_subject) and len(group) > 1 and name not in unfold:
            rows.append(Summary(name, severity_of(group[0]), fold(report.analysis, group), group[0].help))
        else:
            single += group
    return single, rows


def _first_few(report: Report, found: list[Problem], unfold: Collection[str]) -> tuple[list[Finding], list[Summary]]:
    """Return the findings to show, and a count of the rest for each rule and level that has them by the hundred."""
    findings, whole, counts = [], [], []
    for (name, severity), group in grouped(found, lambda each: (each.rule, severity_of(each))).items():
        if len(group) < _MANY or name in unfold:
            whole += group
            continue
        paths = sorted(each.place.path for each in group)
        findings += report.findings(each for each in group if each.place.path <= paths[_FIRST - 1])[:_FIRST]
        rest = paths[_FIRST:]
        message = f"{len(rest):,} more, in {plural(len(set(rest)), 'file')}, after the {_FIRST} above."
        counts.append(Summary(name, severity, message, f"`sr lint --select {name}` lists them all."))
    return without_repeats(in_file_order(findings + report.findings(whole))), _worst_first(counts)


def _totals(report: Report) -> dict[str, int]:
    project = report.project
    return {
        "files": len(project.files.keys() - {CONFIG_FILE}),
        "lines": len(project.lines) + len(project.unread_lines),
        **{f"{severity}s": report.count(severity) for severity in Severity},
    }


def finding_json(finding: Finding) -> dict[str, object]:
    return {**finding._asdict(), "fix": finding.fix and {"title": finding.fix.title, "safe": finding.fix.safe}}


def findings_json(report: Report) -> dict[str, object]:
    return {
        "findings": [finding_json(each) for each in report.findings()],
        "summary": _totals(report),
        "suppressed": len(report.suppressed),
        "baselined": len(report.baselined),
    }


def print_report(
    out: Printer,
    report: Report,
    fixed: Fixed | None,
    shown_path: ShownPath,
    unfold: Collection[str],
    covered: set[str] | None,
) -> None:
    if fixed:
        _print_fixed(out, fixed, shown_path)
    print_findings(out, report, shown_path, unfold, fixable(report, covered))


def print_findings(
    out: Printer,
    report: Report,
    shown_path: ShownPath,
    unfold: Collection[str] = (),
    with_fix: Collection[Problem] = (),
) -> None:
    single, summaries = _by_rule(report, unfold)
    single, rows = _by_subject(report, single, unfold)
    findings, counts = _first_few(report, single, unfold)
    # Summaries come first, so that what needs mending is what is left on the screen.
    for summary in summaries[::-1]:
        _print_summary(out, summary)
    for finding in findings:
        print_heading(out, finding, shown_path)
        _print_source(out, report.project.file(finding.path), finding)
        out.help(finding.help)
        out.line()
    for count in (*counts, *rows):
        _print_summary(out, count)
    for name in dict.fromkeys(row.rule for row in rows):
        out.line(f"`sr lint --select {name}` shows each of those in its place.")
    if any(problem.rule == not_in_game.RULE.name for problem in report.problems):
        out.line("If the game's engineer agrees that it reads them all, make this the `reads` of `game:` in sr.yaml:")
        out.line(f"  reads: [{', '.join(not_in_game.reads_needed(report.analysis))}]", wrap=False)
    _print_fixable(out, with_fix)
    _print_totals(out, report)


def _label(finding: Finding | Summary) -> tuple[str, str]:
    return f"{finding.severity}[{finding.rule}]", SEVERITY_STYLES[finding.severity]


def print_heading(out: Printer, finding: Finding, shown_path: ShownPath) -> None:
    at = place(shown_path, finding.path, finding.line, finding.column)
    out.line((at, "bold"), ": ", _label(finding), ": ", finding.message)


def _print_summary(out: Printer, summary: Summary) -> None:
    out.line(_label(summary), ": ", summary.message)
    out.help(summary.help)
    out.line()


def _print_fixable(out: Printer, problems: Collection[Problem]) -> None:
    safe = sum(each.fix.safe for each in problems if each.fix)
    guesses = len(problems) - safe
    if safe:
        out.line(f"{plural(safe, 'finding')} can be fixed with `--fix`. `--diff` shows how.")
    if guesses:
        count = f"{guesses:,} more" if safe else plural(guesses, "finding")
        out.line(f"{count} can be fixed by a guess, with `--fix --unsafe-fixes`.")


def _print_totals(out: Printer, report: Report) -> None:
    counts = _totals(report)
    found = [plural(counts[f"{severity}s"], severity) for severity in Severity if counts[f"{severity}s"]]
    if found and not counts["errors"]:
        found.insert(0, "no errors")
    verdict = ", ".join(found) or "nothing to report"
    hidden = {"in the baseline": len(report.baselined), "silenced by comments": len(report.suppressed)}
    aside = ", ".join(f"{count:,} {why}" for why, count in hidden.items() if count)
    out.line(
        f"Checked {plural(counts['lines'], 'line')} in {plural(counts['files'], 'file')}: ",
        (verdict, "bold red" if counts["errors"] else "bold green"),
        f" (not counting {aside})." if aside else ".",
    )


def _print_source(out: Printer, file: SourceFile, finding: Finding) -> None:
    row = file.line_text(finding.line)
    if not row.strip():
        return
    start = finding.column - 1
    end = finding.end_column - 1 if finding.end_line == finding.line else len(row)
    left = max(0, start - _ROW // 2) if len(row) > _ROW else 0
    before = ("..." if left else "") + visible(row[left:start])
    marked = visible(row[start : min(end, left + _ROW)])
    after = visible(row[end : left + _ROW]) + ("..." if len(row) > left + _ROW else "")
    margin = f"{finding.line:>5} | "
    out.line((margin, "dim"), before + marked + after, wrap=False)
    carets = ("^" * max(1, width(marked)), SEVERITY_STYLES[finding.severity])
    out.line(("| ".rjust(len(margin)), "dim"), " " * width(before), carets, wrap=False)


def report_document(format_name: str, report: Report, shown_path: ShownPath) -> str:
    """Return the report as `sarif` or `github`."""
    if format_name == "sarif":
        return sarif_document(report.findings(), report.notes, shown_path)
    single, summaries = _by_rule(report, ())  # GitHub shows few of each level
    return annotations([*summaries, *without_repeats(report.findings(single))], shown_path)


def _escaped(text: str, also: str = "") -> str:
    for char in "%\r\n" + also:
        text = text.replace(char, f"%{ord(char):02X}")
    return visible(text)


def annotations(findings: Iterable[Finding | Summary], shown_path: ShownPath) -> str:
    """Return GitHub's workflow commands."""
    rows = []
    for each in findings:
        named: dict[str, object] = {"title": each.rule}
        at = ""
        if isinstance(each, Finding):
            at = place(shown_path, each.path, each.line, each.column) + ": "  # the log shows only the message
            named = {"file": shown_path(each.path), "line": each.line, "endLine": each.end_line, **named}
            if each.line == each.end_line:  # GitHub refuses columns on a range of several lines
                named |= {"col": each.column, "endColumn": each.end_column}
        level = "notice" if each.severity == Severity.INFO else each.severity
        properties = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in named.items())
        body = _escaped(f"{at}{each.message}\n{each.help}")
        rows.append(f"::{level} {properties}::{body}\n")
    return "".join(rows)


def sarif_document(findings: Iterable[Finding], notes: Iterable[str], shown_path: ShownPath) -> str:
    """Return the document. It has no fingerprints: GitHub matches on a hash that its upload action adds."""
    indexes = {name: index for index, name in enumerate(all_rules())}
    notices = [{"level": "note", "message": _sarif_message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "sr", "version": __version__, "rules": [*map(_sarif_rule, all_rules().values())]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(each, indexes.get(each.rule, -1), shown_path(each.path)) for each in findings],
    }
    document = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(document) + "\n"


def _sarif_message(words: str) -> dict[str, str]:
    """Return the words as a message. Even in plain text, {0} is a placeholder (3.11.5) and [a](b) a link (3.11.6)."""
    return {"text": _LINK.sub(r"\\[\1\\]", words).replace("{", "{{").replace("}", "}}")}


def _sarif_rule(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": f"{rule.explanation} `sr rule {rule.name}` has an example.", "markdown": rule_markdown(rule)},
        "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
    }


def _sarif_result(finding: Finding, index: int, path: str) -> dict[str, object]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    uri = quote(path, errors="surrogateescape")
    return {
        "ruleId": finding.rule,
        "ruleIndex": index,
        "level": _SARIF_LEVELS[finding.severity],
        "message": _sarif_message(f"{finding.message} {finding.help}"),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "properties": {"lineId": finding.line_id} if finding.line_id else {},
    }


def untracked_notes(report: Report, in_git: TrackedFiles, shown_path: ShownPath) -> Iterator[str]:
    """Yield what --tracked left out: first the files that hold a fact or an NPC which a finding names."""
    needed: dict[str, set[str]] = defaultdict(set)
    if named := {name for each in report.problems for name in (each.subject, *each.message.split("`")[1::2])}:
        whole = load_project(in_git.on_disk)
        for name in named:
            entry = whole.facts.get(name) or whole.npcs.get(whole.npc_ids.get(name, ""))
            if entry and entry.origin and entry.origin.path in in_git.left_out:
                needed[entry.origin.path].add(name)
    for path, names in sorted(needed.items()):
        shown = shown_path(path)
        typed = shown if re.fullmatch(r"[\w./-]+", shown) else f'"{shown}"'
        yield f"{shown} holds {listing(sorted(names), most=3)}, but git does not track it: `git add {typed}`."
    if others := [shown_path(path) for path in in_git.left_out if path not in needed]:
        yield left_out_note(others)


def left_out_note(paths: list[str]) -> str:
    return f"Left out, as git does not track it: {listing(paths, most=10)}. `git add` puts a file in the commit."


def _tally(fixed: Fixed) -> str:
    return f"{plural(len(fixed.findings), 'finding')} in {plural(len(fixed.changed), 'file')}"


def would_mend(fixed: Fixed) -> str:
    """Return a note of what `--fix` would mend, and how many errors it would leave."""
    left = fixed.report.count(Severity.ERROR)
    rest = f" {plural(left, 'error')} would be left; `sr lint` shows {'it' if left == 1 else 'them'}." if left else ""
    return f"Fixing would mend {_tally(fixed) if fixed.changed else 'nothing'}.{rest}"


def _print_fixed(out: Printer, fixed: Fixed, shown_path: ShownPath) -> None:
    for each in sorted(fixed.findings, key=lambda each: (each.path, each.line)):
        if each.fix:
            at = place(shown_path, each.path, each.line)
            guess = "" if each.fix.safe else " (a guess: check it)"
            out.line((at, "bold"), ": ", (f"fixed[{each.rule}]", "bold green"), f": {each.fix.title}{guess}")
    out.line(f"Fixed {_tally(fixed)}." if fixed.findings else "Nothing was changed.")
    out.line()


def _rows(file: SourceFile) -> list[str]:
    return _WHOLE_ROWS.findall(("\ufeff" if file.bom and file.encoding == "utf-8" else "") + file.text)


def diff_rows(before: Project, fixed: Fixed, shown_path: ShownPath) -> Iterator[str]:
    """Yield a unified diff, with each row's own line end, so that `git apply` takes it."""
    import difflib

    for path in fixed.changed:
        old, new = (_rows(each.files[path]) for each in (before, fixed.report.project))
        for row in difflib.unified_diff(old, new, f"a/{shown_path(path)}", f"b/{shown_path(path)}"):
            yield from [row] if row.endswith(("\n", "\r")) else [row + "\n", "\\ No newline at end of file\n"]


def diff_json(report: Report, fixed: Fixed) -> dict[str, object]:
    return findings_json(report) | {"diff": "".join(diff_rows(report.project, fixed, str))}


def print_diff(out: Printer, rows: Iterator[str]) -> None:
    for row in rows:
        words = row.rstrip("\r\n")
        if out.is_terminal:
            out.line((words, _DIFF_STYLES.get(row[0], "")), wrap=False)
        else:
            out.write("\t".join(map(visible, words.split("\t"))) + ("\r\n" if row.endswith("\r\n") else "\n"))


def by_severity() -> list[Rule]:
    return sorted(all_rules().values(), key=lambda rule: (not rule.is_on, list(Severity).index(rule.severity)))


def _explanation(rule: Rule) -> str:
    search = _ALSO_SEARCH if rule.check else _SEARCH
    return " ".join([rule.explanation, *[_REGISTRY] * rule.needs_registry, *[search] * rule.takes_search])


def _examples(rule: Rule) -> Iterator[tuple[str, str, str]]:
    """Yield each one's title, text and syntax."""
    if rule.settings:
        yield f"With this in {CONFIG_FILE}:", rule.settings, "yaml"
    if rule.translated:
        yield "With this content, and the examples in translations/de.po:", rule.translated, "yaml"
    yield "Bad:", rule.bad, "po" if rule.translated else "yaml"
    yield "Good:", rule.good, "po" if rule.translated else "yaml"


def rule_json(rule: Rule, levels: Mapping[str, str]) -> dict[str, object]:
    head = fields(rule, "name severity", level=rule.level_under(levels), summary=rule.summary)
    return head | {"explanation": _explanation(rule)} | fields(rule, "bad good settings translated")


def _level(rule: Rule, levels: Mapping[str, str]) -> tuple[str, str]:
    level = rule.level_under(levels)
    return str(level), "dim" if level == "off" else SEVERITY_STYLES[Severity(level)]


def print_rules(out: Printer, rules: Iterable[Rule], levels: Mapping[str, str]) -> None:
    for level, alike in grouped(rules, lambda rule: _level(rule, levels)).items():
        out.line(level)
        out.line(", ".join(rule.name + "*" * (not rule.check) for rule in alike), indent=2)
        out.line()
    out.line("Those with a * run in `sr prove`. `sr rule NAME` explains one, and `--format markdown` all.")


def print_rule(out: Printer, rule: Rule, levels: Mapping[str, str]) -> None:
    changed = rule.level_under(levels) != rule.default_level
    origin = f" in {CONFIG_FILE}; {rule.default_level} by default" if changed else ""
    out.line((rule.name, "bold"), " (", _level(rule, levels), origin, "): ", rule.summary)
    out.line()
    out.line(_explanation(rule))
    for title, example, _ in _examples(rule):
        out.heading(title)
        for row in example.splitlines():
            out.line(row, indent=4, wrap=False)
    out.line()
    out.line(f"To change its level, put `rules: {{{rule.name}: LEVEL}}` in {CONFIG_FILE}: error, warning, info or off.")


def rule_markdown(rule: Rule) -> str:
    prose = textwrap.fill(_explanation(rule), 110, break_on_hyphens=False, break_long_words=False)
    examples = (f"{title}\n\n```{syntax}\n{example}```" for title, example, syntax in _examples(rule))
    head = f"## {rule.name}\n\n**{rule.default_level.title()}.** {rule.summary}"
    return "\n\n".join([head, prose, *examples]) + "\n"


def rules_markdown() -> str:
    rules = by_severity()
    head = [
        "# Lint rules",
        "",
        f"<!-- Made from settled_reach_cli/lint/rules/ by `{REGENERATE}`. -->",
        "",
        "`sr rule NAME` prints any section of this page. Each example is a whole file.",
        "[Linting](linting.md) says how to change a rule's level, or silence one finding.",
        "",
        "| Rule | Level | Fires when |",
        "|---|---|---|",
        *(f"| [{rule.name}](#{rule.name}) | {rule.default_level} | {rule.summary} |" for rule in rules),
        "",
    ]
    return "\n".join([*head, *map(rule_markdown, rules)])
