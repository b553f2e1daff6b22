"""What the editor's benchmarks share: a server with one file open, and a whole lint to measure against."""

import argparse
import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from projects import generate
from pygls.lsp.client import LanguageClient

SR = [sys.executable, "-m", "settled_reach_cli"]
TARGET = 0.25
ROUNDS = 7
QUIET = 0.3  # seconds; other files' findings follow, and must not run into the next timing
Times = TypeVar("Times")


def whole_lint(root: Path) -> float:
    started = time.perf_counter()
    subprocess.run([*SR, "lint"], cwd=root, check=True, capture_output=True)
    return time.perf_counter() - started


@asynccontextmanager
async def serving(client: LanguageClient, root: Path, uri: str, text: str) -> AsyncIterator[None]:
    """Run a server for the client, with this file open."""
    await client.start_io(*SR, "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=root.as_uri()))
    client.initialized(types.InitializedParams())
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "yaml", 0, text)))
    yield
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


def send_edit(client: LanguageClient, uri: str, version: int, text: str) -> None:
    client.text_document_did_change(
        types.DidChangeTextDocumentParams(
            types.VersionedTextDocumentIdentifier(version, uri), [types.TextDocumentContentChangeWholeDocument(text)]
        )
    )


def measured(
    description: str | None, measure: Callable[[Path], Coroutine[Any, Any, tuple[list[float], Times]]]
) -> tuple[float, Times]:
    """Run `measure` on a generated project, print the heading, and return a whole lint's time with its others."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--lines", type=int, default=10_000)
    lines = parser.parse_args().lines
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder), lines)
        lints, times = asyncio.run(measure(Path(folder)))
    whole = statistics.median(lints)
    print(f"{lines:,} lines, medians of {ROUNDS}. A whole sr lint: {whole * 1000:.0f} ms.")
    return whole, times
