"""What `sr import` changed or refused, and what `sr voice` found, as text and as JSON."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from settled_reach_cli.loading.positions import position_of
from settled_reach_cli.loading.voice_lock import direction_of
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.translation import Name
from settled_reach_cli.model.wording import listing, plural, shown
from settled_reach_cli.output.terminal import Cell, Part, Printer, ShownPath
from settled_reach_cli.sheets.comparing import Change, Refusal
from settled_reach_cli.sheets.importing import ImportResult
from settled_reach_cli.sheets.table import TRANSLATION
from settled_reach_cli.voice.takes import Review, Status, Take

_MOST_REFUSALS = 30
_STYLES = {Status.OK: "", Status.NEW: "cyan", Status.MISSING: "yellow", Status.UNTRANSLATED: "dim"}  # or else red
_OF_A_VOICE = (Status.OK, Status.NEW, Status.STALE, Status.MISSING)
_IF_ANY = (Status.BROKEN, Status.DUPLICATE, Status.UNTRANSLATED)
_MOST = 10  # of each kind, unless all are asked for
_LETTERS_A_SECOND = 12
_FAR, _PAUSES = 4, 5  # how many times quicker or slower is odd, and the seconds that a take may have to spare
_UNSPOKEN = re.compile(r"\{[^{}]*\}|\[[^][]*\]|\([^()]*\)|\W")  # or not as written: placeholders, stage directions


def contrasted(old: str | None, new: str | None) -> tuple[Cell, Cell]:
    """Return each version, with the words that the other lacks picked out."""
    first, second = (re.findall(r"\w+|\W", (words or "").rstrip("\n")) for words in (old, new))
    was: list[Part] = []
    now: list[Part] = []
    for what, start, end, other_start, other_end in SequenceMatcher(None, first, second).get_opcodes():
        was.append(("".join(first[start:end]), "" if what == "equal" else "bold red"))
        now.append(("".join(second[other_start:other_end]), "" if what == "equal" else "bold green"))
    return was if old else ("(none)", "dim"), now if new else ("(none)", "dim")


def import_notes(result: ImportResult, prefer: str | None) -> Iterator[str]:
    sheet, found = result.found.sheet, result.found
    if sheet.unread_tabs:
        yield f"Not read, for want of `id` and `text` columns: the tab {listing(map(shown, sheet.unread_tabs))}."
    if ignored := [shown(each, 30) for each in found.ignored]:
        cure = " If that is a translation, head it `translation` and give `--language LANG`." if not result.po else ""
        yield f"Not imported: the column{'s' if len(ignored) > 1 else ''} {listing(ignored)}.{cure}"
    yield from found.unimported
    yield from found.remarks
    if result.fuzzy:
        yield f"Made from older English, so marked fuzzy for a translator to revise: {listing(result.fuzzy, most=10)}."
    if not result.po and not any("notes" in row.cells for row in sheet.rows):
        yield "The sheet has no `notes` column, so notes were left as they are."
    if found.garbled:
        yield f"Left alone: {plural(found.garbled, 'cell')} that only lost characters when the sheet was saved."
    if found.behind:
        yield f"Left alone: {plural(found.behind, 'cell')} that changed in the files but not in the sheet."
    if result.settled:
        yield f"Settled {plural(result.settled, 'conflict')} in favour of the {prefer}."


def _line_number(project: Project, change: Change) -> int:
    english = "name" if isinstance(change.line, Name) else "text"
    return position_of(project, change.line.origin.at(english if change.field == TRANSLATION else change.field))[0]


def import_json(project: Project, result: ImportResult) -> dict[str, object]:
    def change_json(each: Change) -> dict[str, object]:
        place = {"path": each.line.origin.path, "line": _line_number(project, each)}
        words = {"field": each.field, "old": each.old, "new": each.new}
        return {"row": each.row.number, "tab": each.row.tab or None, "id": each.line.id, **place, **words}

    return {
        "written": result.written,
        "rows": len(result.found.sheet.rows),
        "language": result.po and result.po.language,
        "fuzzy": result.fuzzy,
        "ignored": result.found.ignored,
        "changes": [change_json(each) for each in result.found.changes],
        "conflicts": [change_json(each) for each in result.found.conflicts],
        "refused": [
            {"row": row.number, "tab": row.tab or None, "id": row.cells["id"], "message": message, "help": cure}
            for row, message, cure, _ in result.found.refusals
        ],
    }


def print_import(out: Printer, project: Project, result: ImportResult, shown_path: ShownPath) -> None:
    """Print the conflicts; or else, if no row was refused, the changes."""
    found = result.found
    if found.conflicts:
        _print_cells(out, project, found.conflicts, ("in the file", "in the sheet"), shown_path)
        _print_conflict_summary(out, found.conflicts)
    elif found.refusals:
        return
    elif found.changes and result.po:
        _print_translated(out, project, result, shown_path(result.po.file.path), shown_path)
    elif found.changes:
        _print_cells(out, project, found.changes, ("was", "now"), shown_path)
        lines, paths = {each.line.id for each in found.changes}, {each.line.origin.path for each in found.changes}
        total = f"{plural(len(lines), 'line')} in {plural(len(paths), 'file')}"
        out.line(f"Changed {total}." if result.written else f"Would change {total}. Nothing was written.")
    else:
        out.line(f"Nothing to change: there are no new edits in the sheet's {plural(len(found.sheet.rows), 'row')}.")


def _print_translated(out: Printer, project: Project, result: ImportResult, path: str, shown_path: ShownPath) -> None:
    """Print what is replaced. First translations come by the hundred, and are only counted."""
    changes = result.found.changes
    revised = [each for each in changes if each.old and each.old != each.new]
    if revised:
        _print_cells(out, project, revised, ("was", "now"), shown_path)
    new = sum(not each.old for each in changes)
    counts = {"new": new, "revised": len(revised), "confirmed": len(changes) - len(revised) - new}
    kinds = listing(f"{count:,} {how}" for how, count in counts.items() if count)
    total = f"{plural(len(changes), 'translation')} to {path}: {kinds}"
    out.line(f"Wrote {total}." if result.written else f"Would write {total}. Nothing was written.")


def _print_cells(
    out: Printer, project: Project, changes: Sequence[Change], labels: tuple[str, str], shown_path: ShownPath
) -> None:
    for each in changes:
        place = f"{shown_path(each.line.origin.path)}:{_line_number(project, each)}"
        out.line((each.line.id, "bold"), f" {each.field}", (f"  {each.row.label}, {place}", "dim"))
        versions = zip(labels, contrasted(each.old, each.new), strict=True)
        out.table([(label, "dim"), words] for label, words in versions)
    out.line()


def _print_conflict_summary(out: Printer, conflicts: Sequence[Change]) -> None:
    why = "changed both in the files and in the sheet"
    if not all(each.has_fingerprint for each in conflicts):
        why = "with no fingerprint in the row, there is no telling which side is newer"
    out.line((plural(len(conflicts), "conflict"), "bold red"), f": {why}. Nothing was written.")
    out.line(
        "Give both sides the same words, or delete those rows, and import again. "
        "`--prefer sheet` or `--prefer files` settles them all one way."
    )


def print_refusals(out: Printer, file: Path, refusals: Sequence[Refusal]) -> None:
    for row, message, cure, _ in refusals[:_MOST_REFUSALS]:
        out.line((f"{file}, {row.label}: ", "bold"), message)
        out.help(cure)


def refusal_summary(refusals: Sequence[Refusal]) -> str:
    more = " `--format json` lists them all." if len(refusals) > _MOST_REFUSALS else ""
    return f"{plural(len(refusals), 'row')} cannot be imported, so nothing was written.{more}"


def take_notes(review: Review, accepted: Sequence[Take], refused: Sequence[Take], command: str) -> Iterator[str]:
    if stale := [each.part.name for each in accepted if each.part and each.status == Status.STALE]:
        yield f"Accepted although the line has changed and the take has not: {listing(stale, most=10)}."
    if refused:
        names = listing((f"{_path(each)} ({each.status})" for each in refused), most=10)
        cure = f" If a copy is meant, `{command} --accept ID` accepts it." * any(each.same_as for each in refused)
        yield f"Not accepted: {names}.{cure}"
    if copies := [_path(each) for each in (*review.takes, *accepted) if each.same_as and each.status == Status.OK]:
        yield f"Accepted, but with the same samples as a take of other words: {listing(copies, most=10)}."
    if review.unread:
        names = listing((path.as_posix() for path in review.unread), most=10)
        yield f"Not counted, as only WAV, AIFF, Ogg, FLAC and MP3 are read: {names}."
    if odd := [f"{_path(each)} ({_length(each)}, {how})" for each in review.takes if (how := _odd_length(each))]:
        yield f"Far too short or long for the words: {listing(odd, most=10)}."
    if incomplete := review.incomplete():
        yield (
            f"voice.lock lacks the samples or direction of {plural(len(incomplete), 'take')}, so a retag or new notes "
            f"would be misjudged. Any acceptance fills them in, as does `{command} --accept-new` with nothing new."
        )


def _odd_length(take: Take) -> str | None:
    seconds, words = take.sound.seconds, take.accepted.words if take.accepted else take.part and take.part.words
    if seconds is None or not words:
        return None
    if seconds * _FAR < _seconds_for(_UNSPOKEN.sub("", words)):
        return "short"
    return "long" if seconds > _PAUSES and seconds > _seconds_for(words) * _FAR + _PAUSES else None


def _seconds_for(words: str) -> float:
    """A wide character, as in Chinese, Japanese or Korean, is a syllable or more."""
    wide = 0 if words.isascii() else sum(unicodedata.east_asian_width(each) == "W" for each in words)
    return (len(words) + wide) / _LETTERS_A_SECOND


def lengths(takes: Sequence[Take]) -> dict[str, float]:
    """Return each voice's seconds. Of several files for one part, the longest counts."""
    longest: dict[str, dict[str, float]] = defaultdict(dict)
    for take in takes:
        if take.part:
            own = longest[take.part.voice]
            own[take.part.line.id] = max(own.get(take.part.line.id, 0), take.sound.seconds or 0)
    return {voice: round(sum(each.values()), 3) for voice, each in longest.items()}


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def _length(take: Take) -> str:
    return "" if take.sound.seconds is None else _clock(take.sound.seconds)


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
        "recorded_notes": take.accepted and take.accepted.notes,
        "why": take.why or None,
        "same_as": take.same_as,
        "seconds": take.sound.seconds,
        "odd_length": _odd_length(take),
    }


def print_takes(
    out: Printer, project: Project, takes: Sequence[Take], folder: str, scope: str, everything: bool
) -> None:
    """`scope` is the flags that chose these takes."""
    by_status = {status: [each for each in takes if each.status == status] for status in Status}
    most = None if everything else _MOST
    for status in (Status.BROKEN, Status.DUPLICATE):
        _print_list(out, status.title(), [(_path(each), each.why) for each in by_status[status]], most)
    _print_stale(out, by_status[Status.STALE], most)
    _print_list(out, "Orphaned", [(_path(each), each.why) for each in by_status[Status.ORPHANED]], most)
    misnamed = [(_path(each), f"Rename it to {name}.") for each in takes if (name := each.better_name)]
    _print_list(out, "Misnamed, so the game will not find it", misnamed, most)
    for status, title in ((Status.MISSING, "Missing"), (Status.UNTRANSLATED, "Waiting for a translation")):
        parts = (each.part for each in by_status[status] if each.part)
        _print_list(out, title, [(each.name, project.name_of(each.voice)) for each in parts], most)
    for status, title in ((Status.NEW, "New"), (Status.OK, "Accepted")):
        rows = [(_path(each), f"{_length(each)} {each.why}".strip()) for each in by_status[status]]
        _print_list(out, title, rows, most, "bold")
    _print_voices(out, project, takes)
    counts = [f"{len(found):,} {status}" for status, found in by_status.items() if found]
    out.line(("Takes: ", "bold"), listing(counts) or "none", f". Misnamed: {len(misnamed):,}." if misnamed else ".")
    if by_status[Status.NEW]:
        out.line(("Once the new ones have been heard: ", "dim"), f"sr voice {folder}{scope} --accept-new")
    if any(by_status[each] for each in (Status.MISSING, Status.STALE, Status.BROKEN, Status.DUPLICATE)):
        actor = "" if "--npc" in scope else " --npc NAME"
        out.line(("For an actor's script: ", "dim"), f"sr export{actor}{scope} --pickups {folder} -o pickups.xlsx")


def _path(take: Take) -> str:
    return take.file.path.as_posix() if take.file else ""


def _print_stale(out: Printer, takes: Sequence[Take], most: int | None) -> None:
    if takes:
        out.line(("Stale", "bold red"))
    for take in takes[:most]:
        part, record = take.part, take.accepted
        assert part and record
        out.line((_path(take), "bold"), (f"  {_length(take)}", "dim"), indent=2)
        rows: list[list[Cell]] = []
        versions = {"recorded": (record.words, part.words), "notes": (record.notes, direction_of(part.line))}
        for label, (old, new) in versions.items():
            if old is not None and new is not None and old != new:
                was, now = contrasted(old or "(none)", new or "(none)")
                rows += [[(label, "dim"), was], [("now", "dim"), now]]
        if rows:
            out.table(rows, indent=4)
        if take.same_as or part.words is None or not rows:
            out.line(take.why, indent=4)
    _end_list(out, len(takes), most)


def _print_list(
    out: Printer, title: str, rows: Sequence[tuple[str, str]], most: int | None, style: str = "bold yellow"
) -> None:
    if rows:
        out.line((title, style))
        out.table([name, (words, "dim")] for name, words in rows[:most])
    _end_list(out, len(rows), most)


def _end_list(out: Printer, count: int, most: int | None) -> None:
    out.more(count, most, "; `--all` lists them")
    if count:
        out.line()


def _print_voices(out: Printer, project: Project, takes: Sequence[Take]) -> None:
    counts: dict[str, Counter[Status]] = defaultdict(Counter)
    for take in takes:
        if take.part:
            counts[take.part.voice][take.status] += 1
    columns = [*_OF_A_VOICE, *(each for each in _IF_ANY if any(own[each] for own in counts.values()))]
    rows: list[list[Cell]] = [[("Voice", "bold"), *((str(each), "dim") for each in (*columns, "length"))]]
    seconds = lengths(takes)
    for voice in sorted(counts, key=lambda each: (each in project.characters, project.name_of(each))):
        cells = (
            (f"{n:,}", _STYLES.get(each, "red")) if (n := counts[voice][each]) else ("-", "dim") for each in columns
        )
        rows.append([project.name_of(voice), *cells, _clock(seconds[voice])])
    out.table(rows, indent=0, right=range(1, len(rows[0])))
    out.line()
