from importlib.util import find_spec
from typing import Annotated

import typer

from settled_reach_cli import __version__
from settled_reach_cli.cli import options
from settled_reach_cli.cli.session import project_root
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.output.terminal import Printer


def command(
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Accepted for editors that pass it; it is the only way.", show_default=False)
    ] = True,
    project: options.ProjectOption = None,
) -> None:
    """Run the language server. An editor starts this for you."""
    import sys

    if not find_spec("pygls"):
        raise SrError(
            "The language server needs pygls, which is not installed.",
            'Install sr with its `lsp` extra: `pip install ".[lsp]"` in its folder, or `pip install "pygls>=3,<4"`.',
        )
    from settled_reach_cli.lsp.server import serve

    root = project_root(project) if project else None
    if sys.stdin.isatty():
        Printer(sys.stderr).line(
            "This waits for an editor to talk to it; docs/vscode-and-neovim.md has the set-up. Ctrl+D ends it."
        )
    if not serve(root, __version__):
        raise typer.Exit(1)  # as the protocol asks
