"""How far translation and recording have got, as text and as JSON."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from settled_reach_cli.loading.voice_lock import direction_of
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.translation import Status as TranslationStatus
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.edits import contrasted
from settled_reach_cli.output.terminal import Cell, Printer
from settled_reach_cli.translation import Progress
from settled_reach_cli.voice.takes import Review, Status, Take

_STYLES = {Status.OK: "", Status.NEW: "cyan", Status.MISSING: "yellow", Status.UNTRANSLATED: "dim"}  # or else red
_OF_A_VOICE = (Status.OK, Status.NEW, Status.STALE, Status.MISSING)
_IF_ANY = (Status.BROKEN, Status.DUPLICATE, Status.UNTRANSLATED)
_MOST = 10  # of each kind, unless all are asked for
_LETTERS_A_SECOND = 12
_FAR, _PAUSES = 4, 5  # how many times quicker or slower is odd, and the seconds that a take may have to spare
_UNSPOKEN = re.compile(r"\{[^{}]*\}|\[[^][]*\]|\([^()]*\)|\W")  # or not as written: placeholders, stage directions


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
        rows = [(each.name, "" if "--npc" in scope else project.name_of(each.voice)) for each in parts]
        _print_list(out, title, rows, most)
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


def progress_json(progress: Progress) -> dict[str, object]:
    counts = {str(each): {"lines": len(lines), "words": progress.words(each)} for each, lines in progress.lines.items()}
    names = {each: len(names) for each, names in progress.names.items()}
    return {"language": progress.language, **counts, "names": names}


def _size(progress: Progress, status: TranslationStatus) -> str:
    lines, names = progress.lines[status], progress.names[status]
    parts = [plural(len(lines), "line"), plural(progress.words(status), "word")] if lines else []
    return ", ".join([*parts, plural(len(names), "name")] if names else parts) or "-"


def print_languages(out: Printer, languages: Sequence[Progress]) -> None:
    rows: list[list[Cell]] = [[("Languages", "bold"), *((str(each), "dim") for each in TranslationStatus)]]
    rows += ([f"  {each.language}", *(_size(each, status) for status in TranslationStatus)] for each in languages)
    out.table(rows, indent=0, right=range(1, len(rows[0])))


def print_update(out: Printer, progress: Progress, path: str, done: str, obsolete: int) -> None:
    out.line((f"{done} {path}." if done else f"{path} is up to date.", "green"))
    rows: list[list[Cell]] = [[str(each), _size(progress, each)] for each in TranslationStatus]
    if obsolete:
        rows.append(["obsolete", f"{plural(obsolete, 'entry', 'entries')}, kept in case the line comes back"])
    out.table(rows)
    if stale := progress.stale:
        out.line(f"To revise: {listing((line.id for line in stale), most=10)}.")
    if stale or progress.lines[TranslationStatus.MISSING] or progress.names[TranslationStatus.MISSING]:
        sheet = f"sr export --language {progress.language} -o {progress.language}.xlsx"
        out.line((f"Send the file to a translator, or make a sheet with `{sheet}`.", "dim"))


def in_brief(progress: Progress) -> str:
    counts = listing(f"{len(lines):,} {each}" for each, lines in progress.lines.items() if lines)
    return f"Lines are shown in {progress.language}: {counts or 'there are none'}. A missing one is shown in English."
