"""How soon sr/whatPlays answers after an edit, against a whole `sr lint`. Run: python benchmarks/panel.py"""

import asyncio
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from editor_session import QUIET, ROUNDS, TARGET, measured, send_edit, serving, whole_lint
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.protocol import LanguageServerProtocol

# What is replaced at the cursor, in the middle of a file of dialogue, and with what.
EDITS = {
    "reword a line": ('text: "', 'text: "Well{round}, '),
    "change its access": ("access: [", "access: [hostile, "),
    "leave a bracket open": ("situation: [", "situation: [[{round}"),
}
# An editor may ask at once, or after a pause in which the server has begun to check the edit.
PAUSES = (0.0, 0.01)


@dataclass
class PlainResponse:
    id: Any
    jsonrpc: str
    result: Any


class PlainProtocol(LanguageServerProtocol):
    """Keeps an answer as JSON, as an editor does. pygls would define a class for each object in it, on the clock."""

    def get_result_type(self, method: str) -> type[Any] | None:
        return PlainResponse if method.startswith("sr/") else super().get_result_type(method)


async def measure(root: Path) -> tuple[list[float], dict[tuple[str, float], list[float]]]:
    """The two are timed by turns, so that a busy spell on the machine slows both."""
    file = min((root / "content/dialogue").iterdir())
    uri, text = file.as_uri(), file.read_text(encoding="utf-8")
    client = LanguageClient("benchmark", "1", protocol_cls=PlainProtocol)
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: None)
    item = text.index("- id:", len(text) // 2)
    position = {"line": text.count("\n", 0, item), "character": 4}

    async def ask() -> Any:
        return await client.protocol.send_request_async("sr/whatPlays", {"uri": uri, "position": position, "state": {}})

    async def settle() -> None:
        """A hover needs the whole check, so that the check does not run into the next timing."""
        await client.text_document_hover_async(
            types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(position["line"], 8))
        )
        await asyncio.sleep(QUIET)

    async with serving(client, root, uri, text):
        usual = await ask()
        assert usual["plays"] and usual["stopped"], usual["error"]
        await settle()
        lints, version = [], 0
        times: dict[tuple[str, float], list[float]] = {(name, pause): [] for pause in PAUSES for name in EDITS}
        for _ in range(ROUNDS):
            lints.append(whole_lint(root))
            for (name, pause), taken in times.items():
                version += 1
                old, new = EDITS[name]
                typed = text[:item] + text[item:].replace(old, new.format(round=version), 1)
                started = time.perf_counter()
                send_edit(client, uri, version, typed)
                await asyncio.sleep(pause)
                answer = await ask()
                taken.append(time.perf_counter() - started)
                assert answer["outOfDate"] == (name == "leave a bracket open"), name
                assert name != "reword a line" or answer["line"]["text"] == f"Well{version}, {usual['line']['text']}"
                await settle()
    return lints, times


def main() -> int:
    whole, times = measured(__doc__, measure)
    medians = {case: statistics.median(taken) for case, taken in times.items()}
    print(f"{'asked after':<22}" + "".join(f"{pause * 1000:13.0f} ms" for pause in PAUSES))
    for name in EDITS:
        row = (medians[name, pause] for pause in PAUSES)
        print(f"{name:<22}" + "".join(f"{each * 1000:7.0f} ms {each / whole:5.2f}" for each in row))
    worst = max(medians.values()) / whole
    print(f"The slowest answer takes {worst:.2f} of a whole lint. The target is at most {TARGET}.")
    return int(worst > TARGET)


if __name__ == "__main__":
    sys.exit(main())
