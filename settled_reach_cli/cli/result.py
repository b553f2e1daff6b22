"""What a command returns, and the one place that shows it in the format asked for and gives the exit code."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import typer

from settled_reach_cli.cli.options import Format, FormatOption
from settled_reach_cli.cli.session import Session
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.output.documents import json_document
from settled_reach_cli.output.terminal import Printer, working

_READS_ALL = "With `reads: all` in sr.yaml, it is assumed that the game reads every feature."


class Result(NamedTuple):
    """Each form is a function, since only one is wanted and the others may be costly."""

    session: Session | None  # its notes go into the JSON
    json: Callable[[], object]
    text: Callable[[Printer], object]
    document: Callable[[str], str] | None = None  # in any other format, by its name
    passed: bool = True
    is_gate: bool = False  # then it says what `reads: all` takes on trust
    error: Callable[[], SrError] | None = None  # called and raised once the rest has been shown


def shows_result(command: Callable[..., Result]) -> Callable[..., None]:
    """Return the command for typer to run. It gains `--format text|json`, unless it declares its own `--format`."""
    signature = inspect.signature(command)
    has_own_format = "output_format" in signature.parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        output_format = arguments["output_format"] if has_own_format else arguments.pop("output_format")
        show(command(**arguments), output_format)

    if not has_own_format:
        *others, project = signature.parameters.values()
        added = project.replace(name="output_format", annotation=FormatOption, default=Format.TEXT)
        run.__signature__ = signature.replace(parameters=[*others, added, project])  # type: ignore[attr-defined]
    return run


def show(result: Result, output_format: str) -> None:
    """Print the result, and end the command: with 0 if it passed, 1 if not, and 2 if it holds an error."""
    session, out = result.session, Printer()
    reads_all = result.is_gate and session and session.project.config.game.reads_all
    if output_format == Format.TEXT:
        result.text(out)
        if reads_all:
            out.line((_READS_ALL, "yellow"))
    else:
        if session and reads_all:
            session.note(_READS_ALL)
        with working("Writing"):
            if result.document and output_format != Format.JSON:
                text = result.document(output_format)
            else:
                text = json_document(result.json(), session.notes if session else ())
        out.write(text)
    raise result.error() if result.error else typer.Exit(0 if result.passed else 1)
