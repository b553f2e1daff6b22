from enum import StrEnum
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.session import project_root
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.project import pick
from settled_reach_cli.output.json_document import json_document
from settled_reach_cli.output.terminal import Printer


class RuleFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


def command(
    name: Annotated[
        str | None, typer.Argument(help="Without it, every rule is listed.", autocompletion=options.RULES)
    ] = None,
    output_format: Annotated[
        RuleFormat, typer.Option("--format", help="markdown is the manual's page.")
    ] = RuleFormat.TEXT,
    project: options.ProjectOption = None,
) -> None:
    """Read what a lint rule means, with a bad and a good example."""
    from settled_reach_cli.lint.rule import all_rules
    from settled_reach_cli.loading.config import read_config
    from settled_reach_cli.loading.sources.disk import fetch
    from settled_reach_cli.output import lint as rule_pages

    rules = [pick("rule", name, all_rules())] if name else rule_pages.by_severity()
    root, out = project_root(project), Printer()
    levels = read_config(fetch(root / CONFIG_FILE, Config()) if root else None)[0].rules
    if output_format == RuleFormat.JSON:
        out.write(json_document({"rules": [rule_pages.rule_json(rule, levels) for rule in rules]}, []))
    elif output_format == RuleFormat.MARKDOWN:
        out.write(rule_pages.rule_markdown(rules[0]) if name else rule_pages.rules_markdown())
    elif name:
        rule_pages.print_rule(out, rules[0], levels)
    else:
        rule_pages.print_rules(out, rules, levels)
