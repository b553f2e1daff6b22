"""Which function answers each request."""

from settled_reach_cli.lsp.workspace import Workspace


def register_requests(server: Workspace) -> None:
    """Have the server answer sr's own requests."""
