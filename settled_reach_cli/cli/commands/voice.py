from enum import StrEnum
from pathlib import Path
from typing import Annotated

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session, turn_to_edit
from settled_reach_cli.model.config import VOICE_LOCK
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.terminal import Printer, working


class Fault(StrEnum):
    BROKEN = "broken"
    DUPLICATE = "duplicate"
    UNTRANSLATED = "untranslated"
    MISSING = "missing"
    STALE = "stale"
    NEW = "new"
    ORPHANED = "orphaned"
    MISNAMED = "misnamed"


@shows_result
def command(
    folder: Annotated[Path, options.argument("DIR", "The takes: ID.wav, .aiff, .ogg, .flac or .mp3, at any depth.")],
    ids: Annotated[
        list[str] | None, options.argument("[ID]...", "With --accept: only these lines' takes.", options.LINES)
    ] = None,
    accept: Annotated[
        bool, options.flag("--accept", "Record that the takes now there match today's words, stale ones too.")
    ] = False,
    accept_new: Annotated[bool, options.flag("--accept-new", "The same, for the new takes only.")] = False,
    npc: Annotated[str | None, options.npc("Only this actor's.")] = None,
    language: Annotated[str | None, options.language("The takes are of this translation.")] = None,
    fail_on: Annotated[
        list[Fault] | None,
        options.value(
            "STATUS",
            "Exit 1 if a take is missing, stale, new, orphaned, misnamed or untranslated. Repeatable. "
            "Any of them also fails on a broken or duplicate take.",
        ),
    ] = None,
    everything: Annotated[bool, options.flag("--all", "List every take, not ten of each kind.")] = False,
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """See which recordings are missing, broken, or stale since a rewording."""
    from settled_reach_cli.analysis.static import Analysis
    from settled_reach_cli.analysis.verdicts import Verdicts
    from settled_reach_cli.editing.writing import commit
    from settled_reach_cli.loading.voice_lock import lock_bytes
    from settled_reach_cli.output.production import lengths, print_takes, take_json, take_notes
    from settled_reach_cli.voice.takes import Review, Status, check_script_is_whole

    writes = accept or accept_new
    if ids and not writes:
        raise SrError(
            "Ids are for --accept, and one folder is read at a time.", f"Try `sr voice {folder} --accept ID`."
        )
    with turn_to_edit(f"sr voice {folder} --accept", project, writes=writes):
        session = open_session(
            project, engine=engine, npcs=[npc], or_sample=not (writes or fail_on), gate=bool(fail_on)
        )
        content = session.project
        if fail_on:
            check_script_is_whole(content)
        profile = session.production_profile()
        actor = content.speaker(npc) if npc else None
        with working(f"Reading {folder}"):
            review = Review(Verdicts(Analysis(content, profile)), folder, actor, language)
            stored = set(review.records)
            chosen, refused = review.accept(ids or (), only_new=not accept) if writes else ([], [])
        if Fault.STALE in (fail_on or ()) and not chosen and VOICE_LOCK not in content.production:
            raise SrError(
                f"There is no {VOICE_LOCK}, so sr cannot tell whether a take is stale.",
                f"Restore it from version control, or start one with `sr voice {folder} --accept` and commit it.",
            )
        if set(review.records) != stored:
            commit(session.root, session.files, {VOICE_LOCK: lock_bytes(review.records)})
    takes, accepted = review.takes, sum(each.status != Status.OK for each in chosen)
    scope = "".join(f" --{flag} {value}" for flag, value in (("npc", npc), ("language", review.language)) if value)
    session.note(*review.live.notes(), *take_notes(review, chosen, refused, f"sr voice {folder}{scope}"))
    about = {"language": review.language, "accepted": accepted, "dead": review.live.dead, "unread": review.unread}

    def show(out: Printer) -> None:
        print_takes(out, content, takes, str(folder), scope, everything)
        if writes:
            out.line(f"Accepted {plural(accepted, 'take')} in {session.shown_path(VOICE_LOCK)}.")

    found = {each.status.value for each in takes} | {Fault.MISNAMED for each in takes if each.better_name}
    fails = fail_on and found.intersection([*fail_on, Fault.BROKEN, Fault.DUPLICATE])
    return Result(
        session,
        json=lambda: {"takes": map(take_json, takes), "seconds": lengths(takes), **about},
        text=show,
        passed=not (fails or refused),
    )
