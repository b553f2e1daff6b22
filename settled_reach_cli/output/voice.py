"""What `sr voice` found, as text and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.terminal import Cell, Printer
from settled_reach_cli.output.word_diff import contrasted
from settled_reach_cli.voice.takes import Status, Take

_STYLES = {Status.MISSING: "yellow", Status.STALE: "red", Status.ORPHANED: "yellow", Status.NEW: "cyan"}
_OF_A_VOICE = (Status.OK, Status.NEW, Status.STALE, Status.MISSING)
_MOST = 10  # of each kind, unless all are asked for


def take_notes(takes: Sequence[Take], accepted: Sequence[Take]) -> Iterator[str]:
    if stale := [each.part.name for each in accepted if each.part and each.status == Status.STALE]:
        yield f"Accepted although the line has changed and the take has not: {listing(stale, most=10)}."
    if empty := [_path(each) for each in takes if each.file and each.file.is_empty]:
        yield f"Empty, so there is nothing to hear: {listing(empty, most=5)}."


def take_json(take: Take) -> dict[str, object]:
    part, file = take.part, take.file
    is_character = bool(part and part.is_players)
    return {
        "id": part.line.id if part else file and file.name,
        "npc": part.voice if part and not is_character else None,
        "status": take.status,
        "path": file and file.path.as_posix(),
        "character": part.voice if part and is_character else None,
        "name": part and part.name,
        "rename_to": take.better_name,
        "recorded": take.accepted and take.accepted.words,
        "why": take.why or None,
    }


def print_takes(
    out: Printer, project: Project, takes: Sequence[Take], folder: str, npc: str | None, everything: bool
) -> None:
    by_status: dict[Status, list[Take]] = {status: [] for status in Status}
    for take in takes:
        by_status[take.status].append(take)
    most = None if everything else _MOST
    _print_stale(out, project, by_status[Status.STALE], most)
    orphans = [(_path(each), each.why) for each in by_status[Status.ORPHANED]]
    _print_list(out, "Orphaned", orphans, most)
    misnamed = [(_path(each), f"Rename it to {name}.") for each in takes if (name := each.better_name)]
    _print_list(out, "Misnamed, so the game will not find it", misnamed, most)
    missing = (each.part for each in by_status[Status.MISSING] if each.part)
    _print_list(out, "Missing", [(each.name, project.name_of(each.voice)) for each in missing], most)
    _print_voices(out, project, takes)
    counts = [f"{len(found):,} {status}" for status, found in by_status.items() if found]
    out.line(("Takes: ", "bold"), listing(counts) or "none", f". Misnamed: {len(misnamed):,}." if misnamed else ".")
    if by_status[Status.NEW]:
        out.line(
            ("Once the new ones have been heard: ", "dim"),
            f"sr voice {folder}{f' --npc {npc}' if npc else ''} --accept-new",
        )
    if by_status[Status.MISSING] or by_status[Status.STALE]:
        out.line(
            ("For an actor's script: ", "dim"), f"sr export --npc {npc or 'NAME'} --pickups {folder} -o pickups.xlsx"
        )


def _path(take: Take) -> str:
    return take.file.path.as_posix() if take.file else ""


def _print_stale(out: Printer, project: Project, takes: Sequence[Take], most: int | None) -> None:
    if takes:
        out.line(("Stale", "bold red"))
    for take in takes[:most]:
        assert take.part and take.accepted
        out.line((_path(take), "bold"), indent=2)
        if take.accepted.words == take.part.words:
            names = map(project.name_of, (take.accepted.voice, take.part.voice))
            out.line("It was recorded for {}, and the line is now for {}.".format(*names), indent=4)
        else:
            versions = zip(("recorded", "now"), contrasted(take.accepted.words, take.part.words), strict=True)
            out.table(([(label, "dim"), words] for label, words in versions), indent=4)
    _end_list(out, len(takes), most)


def _print_list(out: Printer, title: str, rows: Sequence[tuple[str, str]], most: int | None) -> None:
    if rows:
        out.line((title, "bold yellow"))
        out.table([name, (words, "dim")] for name, words in rows[:most])
    _end_list(out, len(rows), most)


def _end_list(out: Printer, count: int, most: int | None) -> None:
    if most and count > most:
        out.line((f"and {plural(count - most, 'more', 'more')}; `--all` lists them", "dim"), indent=2)
    if count:
        out.line()


def _print_voices(out: Printer, project: Project, takes: Sequence[Take]) -> None:
    counts: dict[str, Counter[Status]] = defaultdict(Counter)
    for take in takes:
        if take.part:
            counts[take.part.voice][take.status] += 1
    rows: list[list[Cell]] = [[("Voice", "bold"), *((str(each), "dim") for each in _OF_A_VOICE)]]
    for voice in sorted(counts, key=lambda each: (each in project.characters, project.name_of(each))):
        cells = (
            (f"{n:,}", _STYLES.get(each, "")) if (n := counts[voice][each]) else ("-", "dim") for each in _OF_A_VOICE
        )
        rows.append([project.name_of(voice), *cells])
    out.table(rows, indent=0, right=range(1, len(rows[0])))
    out.line()
