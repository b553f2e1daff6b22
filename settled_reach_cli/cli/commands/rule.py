from enum import StrEnum
from typing import Annotated

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import project_root
from settled_reach_cli.model.config import CONFIG_FILE, Config
from settled_reach_cli.model.project import pick


class RuleFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


@shows_result
def command(
    name: Annotated[str | None, options.argument(None, "Without it, every rule is listed.", options.rule_names)] = None,
    output_format: Annotated[
        RuleFormat, typer.Option("--format", help="markdown is the manual's page.")
    ] = RuleFormat.TEXT,
    project: options.ProjectOption = None,
) -> Result:
    """Read what a lint rule means, with a bad and a good example."""
    from settled_reach_cli.lint.rule import all_rules
    from settled_reach_cli.loading.config import read_config
    from settled_reach_cli.loading.disk import fetch
    from settled_reach_cli.output import lint as rule_pages

    rules = [pick("rule", name, all_rules())] if name else rule_pages.by_severity()
    root = project_root(project)
    levels = read_config(fetch(root / CONFIG_FILE, Config()) if root else None)[0].rules
    return Result(
        None,
        json=lambda: {"rules": [rule_pages.rule_json(rule, levels) for rule in rules]},
        text=lambda out: (
            rule_pages.print_rule(out, rules[0], levels) if name else rule_pages.print_rules(out, rules, levels)
        ),
        document=lambda _: rule_pages.rule_markdown(rules[0]) if name else rule_pages.rules_markdown(),
    )
