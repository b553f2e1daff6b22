"""The recording budget, as text and as JSON."""

from collections.abc import Iterator, Sequence

from settled_reach_cli.analysis.coverage.word_counts import Tally, WordCounts
from settled_reach_cli.analysis.verdicts import Verdict
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.terminal import Cell, Printer
from settled_reach_cli.output.translation import print_languages, progress_json
from settled_reach_cli.output.why import VERDICT_STYLES
from settled_reach_cli.translation import Progress


def _tally_json(tally: Tally) -> dict[str, object]:
    return {
        "lines": tally.lines.total(),
        "words": tally.words.total(),
        "shared": tally.shared,
        "verdicts": {str(each): {"lines": tally.lines[each], "words": tally.words[each]} for each in Verdict},
    }


def stats_json(project: Project, result: WordCounts, engine: str, languages: Sequence[Progress]) -> dict[str, object]:
    return {
        "engine": engine,
        "written": _tally_json(result.written),
        "recorded": _tally_json(result.recorded),
        "npcs": [
            {"id": name, "name": project.name_of(name), **_tally_json(each)} for name, each in result.npcs.items()
        ],
        "characters": [{"id": name, **_tally_json(each)} for name, each in result.characters.items()],
        "languages": [progress_json(each) for each in languages],
    }


def _rows(project: Project, result: WordCounts) -> Iterator[list[Cell]]:
    verdicts = [each for each in Verdict if result.written.lines[each] and each != Verdict.REACHABLE]

    def heading(title: str) -> list[Cell]:
        return [(title, "bold"), *((str(each), "dim") for each in ("lines", "words", "shared", *verdicts))]

    def row(name: str, tally: Tally) -> list[Cell]:
        counts = (tally.shared, *(tally.lines[each] for each in verdicts))
        totals = (f"{tally.lines.total():,}", f"{tally.words.total():,}")
        return [f"  {name}", *totals, *(f"{count:,}" if count else ("-", "dim") for count in counts)]

    blank: list[Cell] = [""] * len(heading(""))
    yield heading("NPCs")
    yield from (row(project.name_of(name), tally) for name, tally in result.npcs.items())
    yield blank
    yield heading("Characters' own voices")
    yield from (row(name, tally) for name, tally in result.characters.items())
    yield blank
    yield [*heading("Verdicts")[:3], *blank[3:]]
    for each in (Verdict.REACHABLE, *verdicts):
        counts = (f"{result.written.lines[each]:,}", f"{result.written.words[each]:,}")
        yield [(f"  {each}", VERDICT_STYLES[each]), *counts, *blank[3:]]


def print_stats(out: Printer, project: Project, result: WordCounts, languages: Sequence[Progress]) -> None:
    def size(tally: Tally) -> str:
        return f"{plural(tally.lines.total(), 'line')}, {plural(tally.words.total(), 'word')}"

    rows = list(_rows(project, result))
    out.table(rows, indent=0, right=range(1, len(rows[0])))
    out.line()
    if languages:
        print_languages(out, languages)
        out.line()
    out.line(("Written: ", "bold"), size(result.written), ".")
    again = ", since each voice records the lines that it shares" if result.written.shared else ""
    out.line(("To record: ", "bold"), size(result.recorded), again, ".")
    if dead := result.recorded.lines[Verdict.DEAD]:
        words = plural(result.recorded.words[Verdict.DEAD], "word")
        out.line(f"Of that, {plural(dead, 'line')} ({words}) can never play. `sr why --all` says why.")
