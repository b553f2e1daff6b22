from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.analysis.playtest.plan import PlayerKind
from settled_reach_cli.cli import options
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.output.terminal import working


def command(
    output: Annotated[Path, options.output("FILE", "Write it here.")] = Path("report.html"),
    title: Annotated[
        str | None, typer.Option(help="The page's heading. The default is the project folder's name.")
    ] = None,
    runs: Annotated[
        int | None, options.value("N", "Runs of the playtest. By default a few, and none in a large story.", min=0)
    ] = None,
    player: Annotated[PlayerKind, typer.Option(help="Who plays them, as in `sr playtest`.")] = PlayerKind.WANDERER,
    force: options.ForceOption = False,
    engine: options.EngineOption = None,
    language: options.LanguageOption = None,
    project: options.ProjectOption = None,
) -> None:
    """Write one web page of findings, coverage, lines and promises, to open offline."""
    from settled_reach_cli.analysis.script import live_lines
    from settled_reach_cli.analysis.static import Analysis
    from settled_reach_cli.analysis.verdicts import Verdicts
    from settled_reach_cli.editing.replacing import REPORT, check_replaceable
    from settled_reach_cli.editing.writing import write_outputs
    from settled_reach_cli.lint.runner import lint
    from settled_reach_cli.loading.translations import translation
    from settled_reach_cli.output.production import in_brief
    from settled_reach_cli.output.report.checks import checks_and_endings, promise_verdicts
    from settled_reach_cli.output.report.html import report_page, short_playtest
    from settled_reach_cli.translation import progress_of

    check_replaceable(output, REPORT, force)
    session = open_session(project, engine=engine)
    heading = title or ("The sample story" if session.is_sample else session.root.resolve().name)
    session.note_stripping(session.profile)
    with working("Checking") as progress:
        report = lint(session.project, session.profile)
        analysis = Analysis(session.project, session.profile)
        endings = checks_and_endings(analysis, report, progress.update)  # on the writers' own words
        if language:
            session.show_in(language)
            analysis = Analysis(session.project, session.profile)
        promises = promise_verdicts(session.project, session.profile, progress.update)
        test = short_playtest(analysis, session.profile, runs, player, progress.update)
        progress.update("Proving every line")
        verdicts, notes = Verdicts(analysis), [*session.notes, *report.notes]
        if language:
            english = report.project.as_written
            lines = [english.lines_by_id[line.id] for line in live_lines(verdicts).lines]
            notes.append(in_brief(progress_of(english, translation(english, language), lines)))
        page = report_page(heading, report, verdicts, notes, promises, endings, test)
    write_outputs({output: page.encode(errors="backslashreplace")})
    session.note(f"Wrote {output}. Open it in a browser.")
