"""How soon an edit's findings arrive, against a whole lint, and a hover during a proof, against one at rest.

Run: python benchmarks/editor.py
"""

import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path

from editor_session import QUIET, ROUNDS, TARGET, measured, send_edit, serving, whole_lint
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from stories import generate_linked

COPIES = 40
HOVER_TARGET = 2
HOVERS = 40  # in each spell

# Each is made in the middle of a file of dialogue: what is replaced, with what, and the rule that must then fire.
EDITS = {
    "reword a line": ('text: "', 'text: "Well{round}, ', None),
    "misspell a fact": ("fact_id: world.fact_", "fact_id: world.fcat{round}_", "unknown-fact"),
    "kill a line": ("access: [peer]", "access: [authority]\n    trust: secret  # {round}", "impossible-gate"),
    "misspell a value": ("access: [", "access: [pubic{round}, ", "schema"),
    "leave a bracket open": ("situation: [", "situation: [[{round}", "yaml-syntax"),
}


async def measure(root: Path) -> tuple[list[float], dict[str, list[tuple[float, float]]]]:
    """The two are timed by turns, so that a busy spell on the machine slows both."""
    file = min((root / "content/dialogue").iterdir())
    uri, text = file.as_uri(), file.read_text(encoding="utf-8")
    client = LanguageClient("benchmark", "1")
    arrived: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
    last: dict[tuple[str, int | None], float] = {}

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def published(params: types.PublishDiagnosticsParams) -> None:
        last[params.uri, params.version] = time.perf_counter()
        arrived.put_nowait(params)

    async def rules_in(version: int) -> set[object]:
        while True:
            params = await asyncio.wait_for(arrived.get(), 120)
            if (params.uri, params.version) == (uri, version):
                return {each.code for each in params.diagnostics}

    async def settle(version: int) -> float:
        """When the edited file's findings last came. A hover needs the whole check, so its answer means it is over."""
        await client.text_document_hover_async(
            types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(0, 0))
        )
        while True:
            try:
                await asyncio.wait_for(arrived.get(), QUIET)
            except TimeoutError:
                return last[uri, version]

    async with serving(client, root, uri, text):
        usual = await rules_in(0)
        await settle(0)
        lints, edits, version, middle = [], {name: [] for name in EDITS}, 0, len(text) // 2
        for number in range(ROUNDS):
            lints.append(whole_lint(root))
            for name, (old, new, rule) in EDITS.items():
                version += 1
                typed = text[:middle] + text[middle:].replace(old, new.format(round=number), 1)
                started = time.perf_counter()
                send_edit(client, uri, version, typed)
                rules = await rules_in(version)
                edits[name].append((time.perf_counter() - started, await settle(version) - started))
                assert (rule in rules - usual) if rule else (rules == usual), f"{name}: got {rules}"
    return lints, edits


async def hovers(root: Path) -> tuple[list[float], list[float]]:
    """Return the times of hovers on a line's id, at rest and while the story checks run, taken by turns."""
    file = max((root / "content").rglob("*.yaml"), key=lambda each: each.read_bytes().count(b"  - id: "))
    uri, text, client = file.as_uri(), file.read_text(encoding="utf-8"), LanguageClient("benchmark", "1")
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: None)
    before = text[: text.index("- id: ") + len("- id: x")].split("\n")
    at = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(len(before) - 1, len(before[-1])))

    async def spell() -> list[float]:
        times = []
        for _ in range(HOVERS):
            await asyncio.sleep(0.05)
            started = time.perf_counter()
            assert await client.text_document_hover_async(at), "there is nothing to hover on"
            times.append(time.perf_counter() - started)
        return times

    resting, proving = [], []
    async with serving(client, root, uri, text):
        await spell()
        for number in range(3):
            resting += await spell()
            proof = client.protocol.send_request("sr/runTest", {"uri": uri, "id": "checks"}, msg_id=f"proof {number}")
            proving += await spell() + await spell() + await spell()
            assert not proof.done(), "the proof ended before the hovers did"
            client.cancel_request(types.CancelParams(f"proof {number}"))
            await asyncio.gather(asyncio.wrap_future(proof), return_exceptions=True)
    return resting, proving


def hover_ratio() -> float:
    with tempfile.TemporaryDirectory() as folder:
        generate_linked(Path(folder), COPIES)
        resting, proving = map(statistics.median, asyncio.run(hovers(Path(folder))))
    print(f"On {COPIES} linked copies, a hover takes {resting * 1000:.1f} ms, and {proving * 1000:.1f} ms in a proof.")
    print(f"That is {proving / resting:.2f} times as long. The target is at most {HOVER_TARGET}.")
    return proving / resting


def main() -> int:
    whole, edits = measured(__doc__, measure)
    print(f"{'':<22}{'its finding':>16}{'whole file':>16}")
    worst = 0.0
    for name, times in edits.items():
        own, everything = map(statistics.median, zip(*times, strict=True))
        print(f"{name:<22}" + "".join(f"{each * 1000:7.0f} ms {each / whole:5.2f}" for each in (own, everything)))
        worst = max(worst, everything / whole)
    print(f"The slowest file's findings take {worst:.2f} of a whole lint. The target is at most {TARGET}.")
    return int(hover_ratio() > HOVER_TARGET or worst > TARGET)


if __name__ == "__main__":
    sys.exit(main())
