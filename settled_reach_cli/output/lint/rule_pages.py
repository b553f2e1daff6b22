"""What each rule means: for the terminal, for JSON, and as the manual's page."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping

from settled_reach_cli.lint.rule import Rule, all_rules
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.output.lint.findings import SEVERITY_STYLES
from settled_reach_cli.output.terminal import Printer

REGENERATE = "sr rule --format markdown > docs/rules.md"
_SEARCH = "It takes a search, so it runs in `sr prove`, and not in `sr lint`."
_ALSO_SEARCH = "`sr lint` reports the plain cases, and `sr prove` also those that take a search."
_IN_PROVE = " It runs in `sr prove`."
_REGISTRY = "It is applied only in a project that has an NPC registry."


def by_severity() -> list[Rule]:
    return sorted(
        all_rules().values(), key=lambda rule: (not rule.is_on, list(Severity).index(rule.severity), rule.name)
    )


def _explanation(rule: Rule) -> str:
    search = _ALSO_SEARCH if rule.is_in_lint else _SEARCH
    return " ".join([rule.explanation, *[_REGISTRY] * rule.needs_registry, *[search] * bool(rule.search)])


def _examples(rule: Rule) -> Iterator[tuple[str, str, str]]:
    """Yield each one's title, text and syntax."""
    if rule.settings:
        yield f"With this in {CONFIG_FILE}:", rule.settings, "yaml"
    if rule.translated:
        yield "With this content, and the examples in translations/de.po:", rule.translated, "yaml"
    yield "Bad:", rule.bad, "po" if rule.translated else "yaml"
    yield "Good:", rule.good, "po" if rule.translated else "yaml"


def rule_json(rule: Rule, levels: Mapping[str, str]) -> dict[str, object]:
    return {
        "name": rule.name,
        "severity": rule.severity,
        "level": rule.level_under(levels),
        "summary": rule.summary,
        "explanation": _explanation(rule),
        "bad": rule.bad,
        "good": rule.good,
        "settings": rule.settings,
        "translated": rule.translated,
    }


def _level(rule: Rule, levels: Mapping[str, str]) -> tuple[str, str]:
    level = rule.level_under(levels)
    return str(level), "dim" if level == "off" else SEVERITY_STYLES[Severity(level)]


def print_rules(out: Printer, rules: Iterable[Rule], levels: Mapping[str, str]) -> None:
    out.table(
        (
            [(rule.name, "bold"), _level(rule, levels), rule.summary + _IN_PROVE * (not rule.is_in_lint)]
            for rule in rules
        ),
        indent=0,
    )
    out.line()
    out.line("`sr rule NAME` explains one, with examples.")


def print_rule(out: Printer, rule: Rule, levels: Mapping[str, str]) -> None:
    changed = rule.level_under(levels) != rule.default_level
    origin = f" in {CONFIG_FILE}; {rule.default_level} by default" if changed else ""
    out.line((rule.name, "bold"), " (", _level(rule, levels), origin, "): ", rule.summary)
    out.line()
    out.line(_explanation(rule))
    for title, example, _ in _examples(rule):
        out.line()
        out.line((title, "bold"))
        for row in example.splitlines():
            out.line(row, indent=4, wrap=False)
    out.line()
    out.line(f"To change its level, put `rules: {{{rule.name}: LEVEL}}` in {CONFIG_FILE}: error, warning, info or off.")


def rule_markdown(rule: Rule) -> str:
    prose = textwrap.fill(_explanation(rule), 110, break_on_hyphens=False, break_long_words=False)
    examples = (f"{title}\n\n```{syntax}\n{example}```" for title, example, syntax in _examples(rule))
    return (
        "\n\n".join([f"## {rule.name}", f"**{rule.default_level.title()}.** {rule.summary}", prose, *examples]) + "\n"
    )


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
