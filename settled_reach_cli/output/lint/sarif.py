"""Lint's findings as SARIF 2.1.0, for GitHub code scanning and other viewers."""

import json
import re
from collections.abc import Iterable
from urllib.parse import quote

from settled_reach_cli.lint.rule import Rule, all_rules
from settled_reach_cli.lint.runner import Finding
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.output.lint.rule_pages import rule_markdown
from settled_reach_cli.output.terminal import ShownPath

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_LINK = re.compile(r"\[([^\[\]]*)\](?=\()")


def sarif(findings: Iterable[Finding], notes: Iterable[str], version: str, shown_path: ShownPath) -> str:
    """Return the document. It has no fingerprints: GitHub matches on a hash that its upload action adds."""
    indexes = {name: index for index, name in enumerate(all_rules())}
    notices = [{"level": "note", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "sr", "version": version, "rules": [*map(_rule, all_rules().values())]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(each, indexes.get(each.rule, -1), shown_path(each.path)) for each in findings],
    }
    document = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(document) + "\n"


def _message(words: str) -> dict[str, str]:
    """Return the words as a message. Even in plain text, {0} is a placeholder (3.11.5) and [a](b) a link (3.11.6)."""
    return {"text": _LINK.sub(r"\\[\1\\]", words).replace("{", "{{").replace("}", "}}")}


def _rule(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": f"{rule.explanation} `sr rule {rule.name}` has an example.", "markdown": rule_markdown(rule)},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(finding: Finding, index: int, path: str) -> dict[str, object]:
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
        "level": _LEVELS[finding.severity],
        "message": _message(f"{finding.message} {finding.help}"),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "properties": {"lineId": finding.line_id} if finding.line_id else {},
    }
