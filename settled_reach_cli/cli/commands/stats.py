from settled_reach_cli.cli.options import EngineOption, Format, FormatOption, ProjectOption, profile_of


def command(
    engine: EngineOption = None, output_format: FormatOption = Format.TEXT, project: ProjectOption = None
) -> None:
    """Count lines and words by NPC, character and verdict: the recording budget."""
    from settled_reach_cli.analysis.coverage.word_counts import word_counts
    from settled_reach_cli.analysis.proving.verdicts import Verdicts
    from settled_reach_cli.analysis.reachability.survey import Survey
    from settled_reach_cli.cli.session import open_session
    from settled_reach_cli.output.stats import print_stats, stats_json
    from settled_reach_cli.output.terminal import working

    session = open_session(project)
    with working("Proving every line"):
        survey = Survey(session.project, profile_of(engine))
        result = word_counts(Verdicts(survey))
    if output_format == Format.JSON:
        session.print_json(stats_json(session.project, result, survey.profile.name))
    else:
        print_stats(session.out, session.project, result)
