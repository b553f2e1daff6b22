from typing import Annotated

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session, turn_to_edit
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.translation import names_of
from settled_reach_cli.model.wording import listing
from settled_reach_cli.output.terminal import working


@shows_result
def command(
    language: Annotated[str, options.argument("LANG", "A language's code, such as de or pt_BR.", options.LANGUAGES)],
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """Start or update translations/LANG.po, the file that a translator works in."""
    from settled_reach_cli.analysis.script import live_lines
    from settled_reach_cli.analysis.static import Analysis
    from settled_reach_cli.analysis.verdicts import Verdicts
    from settled_reach_cli.loading.translations import translation
    from settled_reach_cli.output.production import print_update, progress_json
    from settled_reach_cli.translation import Updater, progress, save

    with turn_to_edit(f"sr translate {language}", project):
        session = open_session(project, engine=engine, or_sample=False, gate=True)
        content = session.project
        if not content.lines:
            raise SrError("There are no lines to translate.", "`sr lint` says if some could not be read.")
        po = translation(content, language, may_be_new=True)
        profile = session.production_profile()
        with working(f"Updating {po.file.path}"):
            live = live_lines(Verdicts(Analysis(content, profile)))
            wanted = [*names_of(content), *live.lines]
            entries = Updater(content, po).updated(wanted)
            written = save(session.root, session.files, po, entries)
    session.note(*live.notes())
    found = progress(content, po.language, zip(wanted, entries, strict=False))
    if broken := [line.id for line in found.stale if (each := po.in_use_for(line)) and each.is_up_to_date(line.text)]:
        session.note(
            f"Counted as stale, as its placeholders or tags differ: {listing(broken, most=5)}. `sr lint` says how."
        )
    obsolete = sum(each.is_obsolete for each in entries)
    done = "Updated" if po.file.path in content.production else "Started"
    ids = {"to_revise": [line.id for line in found.stale], "obsolete": obsolete, "dead": live.dead}
    return Result(
        session,
        json=lambda: {"file": po.file.path, "written": written, **progress_json(found), **ids},
        text=lambda out: print_update(out, found, session.shown_path(po.file.path), done if written else "", obsolete),
    )
