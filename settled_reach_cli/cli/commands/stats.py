from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.output.terminal import working


@shows_result
def command(
    engine: options.EngineOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """Count lines and words by NPC, character and verdict, and what is left to translate."""
    from settled_reach_cli.analysis.coverage.word_counts import word_counts
    from settled_reach_cli.analysis.script import live_lines
    from settled_reach_cli.analysis.verdicts import Verdicts
    from settled_reach_cli.loading.translations import translations
    from settled_reach_cli.output.coverage import print_stats, stats_json
    from settled_reach_cli.translation import progress_of

    session = open_session(project, engine=engine)
    with working("Proving every line"):
        verdicts = Verdicts(session.analysis())
        result = word_counts(verdicts)
        files = translations(session.project)
        lines = live_lines(verdicts).lines if files else []
        languages = [progress_of(session.project, po, lines) for po in files if not po.problem]
    for po in files:
        if po.problem:
            session.note(f"{po.file.path} cannot be read, so it is not counted. `sr lint` says why.")
    return Result(
        session,
        json=lambda: stats_json(session.project, result, verdicts.analysis.profile.name, languages),
        text=lambda out: print_stats(out, session.project, result, languages),
    )
