"""The `sr` program: finds the command, and turns every failure into a message and an exit code."""

import atexit
import gc
import glob
import importlib
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from keyword import iskeyword
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from settled_reach_cli import __version__
from settled_reach_cli.cli.completion import keep_execution_policy
from settled_reach_cli.cli.streams import prepare_streams
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import nearest
from settled_reach_cli.output.terminal import Printer

# Each command is `command` (a function) or `app` (a group) in the module of its name, imported when it is run.
COMMANDS = (
    "lint why prove coverage diff report rule simulate play playtest gossip graph facts lines stats "
    "new rename recover export import translate voice build init schema lsp"
).split()


class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            if close := nearest(cmd_name, COMMANDS, limit=2):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {' or '.join(map(repr, close))}?")
            return None
        module = importlib.import_module(f"{__package__}.commands.{cmd_name}{'_' if iskeyword(cmd_name) else ''}")
        if hasattr(module, "app"):
            command: Any = typer.main.get_command(module.app)
        else:
            single = typer.Typer(add_completion=False, rich_markup_mode="markdown")
            single.command(cmd_name)(module.command)
            command = typer.main.get_command(single)
        command.name = cmd_name
        for parameter in command.params:
            if parameter.nargs == -1 and parameter.type.name == "path":
                _expand_wildcards(parameter)
        return command


def _expand_wildcards(parameter: Any) -> None:
    """Only in a list of paths: typer's own expansion would also take a `*` or `?` in a writer's text."""
    convert = parameter.type_cast_value
    parameter.type_cast_value = lambda ctx, typed: convert(ctx, typed and tuple(_expanded(typed)))


def _expanded(paths: Iterable[str]) -> Iterator[str]:
    """Yield the paths with `*` and `?` expanded, which no Windows shell does. One that matches nothing stays."""
    for path in paths:
        if os.path.lexists(path):
            yield path
        else:
            # On Windows a bracket is only ever part of a name.
            yield from sorted(glob.glob(path.replace("[", "[[]"), recursive=True)) or [path]  # noqa: PTH207


app = typer.Typer(
    cls=LazyCommands,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(asked: bool) -> None:
    if asked:
        typer.echo(f"sr {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The writers' tool for Settled Reach. Start with `sr init DIR`, `sr lint` and `sr simulate`."""


def run(arguments: Sequence[str], name: str = "sr") -> int:
    """Return the exit code. 0: nothing failed. 1: findings, or a failed scenario. 2: could not run."""
    keep_execution_policy()
    try:
        app(list(arguments), prog_name=name)
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else 2 * bool(done.code)
    except SrError as error:
        _print_error(error.message, error.help)
    except Exception as error:
        if os.environ.get("SR_DEBUG"):
            raise
        _print_error(
            f"sr could not finish: {type(error).__name__}: {error}",
            "This is a fault in sr. Please report it, with the output of the same command under SR_DEBUG=1.",
        )
    return 2


def _print_error(message: str, cure: str) -> None:
    out = Printer(sys.stderr)
    out.line(("error: ", "bold red"), message)
    out.help(cure)


def main() -> None:
    prepare_streams()
    # The model is many small objects and no cycles, so frequent collections would only rescan it.
    gc.set_threshold(3_000_000, 50, 50)
    # Freeing a large project object by object takes a tenth of the run. Registered first, this runs last, and skips it.
    codes: list[int] = []
    atexit.register(lambda: codes and os._exit(codes[0]))
    name = "settled-reach" if "settled-reach" in os.path.basename(sys.argv[0]) else "sr"  # noqa: PTH119
    code = run(sys.argv[1:], name)
    try:
        sys.stdout.flush()
    except SrError as error:
        _print_error(error.message, error.help)
        code = 2
    sys.stderr.flush()
    codes.append(code)
    sys.exit(code)
