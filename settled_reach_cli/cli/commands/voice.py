from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from settled_reach_cli.cli.options import (
    NPCS,
    EngineOption,
    Format,
    FormatOption,
    ProjectOption,
    completing,
    profile_of,
)
from settled_reach_cli.model.config import VOICE_LOCK
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import listing, plural

if TYPE_CHECKING:
    from settled_reach_cli.model.project import Project
    from settled_reach_cli.voice.takes import Take


class Fault(StrEnum):
    MISSING = "missing"
    STALE = "stale"
    NEW = "new"
    ORPHANED = "orphaned"
    MISNAMED = "misnamed"


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The takes: ID.wav, .ogg, .mp3 or .flac, at any depth.")
    ],
    ids: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID]...",
            help="With --accept: only these lines' takes.",
            autocompletion=completing(lambda project: project.lines_by_id),
            show_default=False,
        ),
    ] = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Record that the takes now there match today's words, stale ones too.")
    ] = False,
    accept_new: Annotated[bool, typer.Option("--accept-new", help="The same, for the new takes only.")] = False,
    npc: Annotated[str | None, typer.Option(metavar="NAME", help="Only this actor's.", autocompletion=NPCS)] = None,
    fail_on: Annotated[
        list[Fault] | None,
        typer.Option(
            metavar="STATUS",
            help="Exit 1 if a take is missing, stale, new, orphaned or misnamed. Repeatable.",
            show_default=False,
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every take that needs something done.")] = False,
    engine: EngineOption = None,
    output_format: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """See which recordings are missing, or stale since a rewording."""
    from settled_reach_cli.analysis.proving.verdicts import Verdicts
    from settled_reach_cli.analysis.reachability.survey import Survey
    from settled_reach_cli.analysis.script.live_lines import live_lines
    from settled_reach_cli.cli.session import open_session, turn_to_edit
    from settled_reach_cli.editing.commit import write_files
    from settled_reach_cli.loading.production.voice_lock import lock_bytes, read_lock
    from settled_reach_cli.output.terminal import working
    from settled_reach_cli.output.voice import print_takes, take_json
    from settled_reach_cli.voice.folder import sound_files
    from settled_reach_cli.voice.parts import parts_of
    from settled_reach_cli.voice.takes import Matcher, Status, accepting

    writes = accept or accept_new
    if ids and not writes:
        raise SrError(
            "Ids are for --accept, and one folder is read at a time.", f"Try `sr voice {folder} --accept ID`."
        )
    with turn_to_edit(f"sr voice {folder} --accept", project, writes=writes):
        session = open_session(project, npcs=[npc], or_sample=not (writes or fail_on))
        content = session.project
        if fail_on:
            _check_script_is_whole(content)
        session.note_if_game_reads_less(profile_of(engine), "has the takes that the game asks for")
        actor = content.speaker(npc) if npc else None
        records, files = read_lock(content), sound_files(folder)
        with working(f"Reading {folder}"):
            verdicts = Verdicts(Survey(content, profile_of(engine)))
            live = live_lines(verdicts)
            parts = parts_of(verdicts, live.lines)
            if not any(not actor or each.is_by(content, actor) for each in parts):
                raise SrError("There are no lines to record.", "`sr why --all` says if some can never play.")

            def compared() -> "list[Take]":
                found = Matcher(content, parts, records).takes(files)
                return [each for each in found if not actor or (each.part and each.part.is_by(content, actor))]

            takes = compared()
            wanted = (Status.NEW, Status.STALE, Status.OK) if accept else (Status.NEW,)
            chosen = [each for each in _named(content, takes, ids, folder) if each.status in wanted] if writes else []
            if chosen:
                records = accepting(records, chosen)
                write_files(session.root, session.files, {VOICE_LOCK: lock_bytes(records)})
                takes = compared()
    for note in live.notes():
        session.note(note)
    if stale := [each.part.name for each in chosen if each.part and each.status == Status.STALE]:
        session.note(f"Accepted although the line has changed and the take has not: {listing(stale, most=10)}.")
    if empty := [each.file.path for each in takes if each.file and each.file.is_empty]:
        session.note(f"Empty, so there is nothing to hear: {listing(empty, most=5)}.")
    accepted = sum(each.status != Status.OK for each in chosen)
    if output_format == Format.JSON:
        dead = [line.id for line in live.dead]
        session.print_json({"takes": [take_json(each) for each in takes], "accepted": accepted, "dead": dead})
    else:
        print_takes(session.out, content, takes, str(folder), npc, everything)
        if writes:
            session.out.line(f"Accepted {plural(accepted, 'take')} in {session.shown_path(VOICE_LOCK)}.")
    found = {each.status.value for each in takes} | {Fault.MISNAMED for each in takes if each.better_name}
    raise typer.Exit(1 if found.intersection(fail_on or ()) else 0)


def _check_script_is_whole(project: "Project") -> None:
    if project.repeated_ids or any(each.section in ("lines", "") for each in project.unread):
        raise SrError(
            "Some lines cannot be read, or share an id, so their takes cannot be checked.",
            "Mend what `sr lint` reports, or leave out --fail-on.",
        )


def _named(project: "Project", takes: "list[Take]", ids: list[str] | None, folder: Path) -> "list[Take]":
    """Return the takes that are there of these lines, or of all. `ID.NPC` names one voice's."""
    there = [(each, each.part) for each in takes if each.part and each.file]
    if not there:
        raise SrError(
            f"There is no take to accept in {folder}.", f"`sr voice {folder}` says what each is to be called."
        )
    known = {name for _, part in there for name in (part.line.id, part.full_name)}
    for name in ids or ():
        if name not in known:
            raise SrError(
                f"There is no take of {project.line(name).id} in {folder}. Nothing was written.",
                f"`sr voice {folder}` says what it is to be called.",
            )
    return [each for each, part in there if not ids or part.line.id in ids or part.full_name in ids]
