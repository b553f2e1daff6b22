"""How far a translation has got, as text and as JSON."""

from collections.abc import Sequence

from settled_reach_cli.model.translation import Status
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import Cell, Printer
from settled_reach_cli.translation import Progress


def progress_json(progress: Progress) -> dict[str, object]:
    counts = {str(each): {"lines": len(progress.lines[each]), "words": progress.words(each)} for each in Status}
    names = {str(each): len(progress.names[each]) for each in Status}
    return {"language": progress.language, **counts, "names": names}


def _size(progress: Progress, status: Status) -> str:
    lines, names = progress.lines[status], progress.names[status]
    parts = [plural(len(lines), "line"), plural(progress.words(status), "word")] if lines else []
    return ", ".join([*parts, plural(len(names), "name")] if names else parts) or "-"


def print_languages(out: Printer, languages: Sequence[Progress]) -> None:
    rows: list[list[Cell]] = [[("Languages", "bold"), *((str(each), "dim") for each in Status)]]
    rows += ([f"  {each.language}", *(_size(each, status) for status in Status)] for each in languages)
    out.table(rows, indent=0, right=range(1, len(rows[0])))


def print_update(out: Printer, progress: Progress, path: str, done: str, obsolete: int) -> None:
    out.line((f"{done} {path}." if done else f"{path} is up to date.", "green"))
    rows: list[list[Cell]] = [[str(each), _size(progress, each)] for each in Status]
    if obsolete:
        rows.append(["obsolete", f"{plural(obsolete, 'entry', 'entries')}, kept in case the line comes back"])
    out.table(rows)
    if stale := progress.stale:
        out.line(f"To revise: {listing((line.id for line in stale), most=10)}.")
    if stale or progress.lines[Status.MISSING] or progress.names[Status.MISSING]:
        sheet = f"sr export --language {progress.language} -o {progress.language}.xlsx"
        out.line((f"Send the file to a translator, or make a sheet with `{sheet}`.", "dim"))


def in_brief(progress: Progress) -> str:
    counts = listing(f"{len(progress.lines[each]):,} {each}" for each in Status if progress.lines[each])
    return f"Lines are shown in {progress.language}: {counts or 'there are none'}. A missing one is shown in English."
