"""The prompt's list of commands."""

from collections.abc import Mapping, Sequence

from settled_reach_cli.output.terminal import Printer
from settled_reach_cli.scenarios.prompt_syntax import Verb


def print_help(out: Printer, verbs: Mapping[str, Verb], asked: Sequence[str]) -> None:
    """Print the verbs that were asked about, or else all of them."""
    listed = [name for name in asked if name in verbs] or verbs
    out.table([[(name, "cyan"), f" {verbs[name].usage}"], verbs[name].meaning] for name in listed)
    out.line(("Tab completes. A step can also be typed as in a scenario: set: {phase: night}", "dim"))
