from pathlib import Path
from typing import Annotated

import typer

from settled_reach_cli.cli.options import (
    LINES,
    CharacterOption,
    EngineOption,
    Format,
    FormatOption,
    ProjectOption,
    profile_of,
)
from settled_reach_cli.model.problems import SrError


def command(
    line_id: Annotated[
        str | None,
        typer.Argument(metavar="[LINE_ID]", help="The line to ask about.", autocompletion=LINES, show_default=False),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="A verdict for every line.")] = False,
    witness: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the playthrough as a scenario, for `sr play`.")
    ] = None,
    character: CharacterOption = None,
    budget: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How many tries a search gets before it says undecided.")
    ] = None,
    engine: EngineOption = None,
    output_format: FormatOption = Format.TEXT,
    project: ProjectOption = None,
) -> None:
    """Prove that a line can play, with a playthrough, or show why it never can."""
    from settled_reach_cli.analysis.proving.prover import Prover, unreadable
    from settled_reach_cli.analysis.reachability.survey import Survey
    from settled_reach_cli.cli.session import no_content, open_session
    from settled_reach_cli.output.terminal import working
    from settled_reach_cli.output.why import print_proof, print_verdicts, proof_json, proofs_json, witnesses_left_out

    if bool(line_id) == everything or (everything and witness):
        raise SrError(
            "Name one line, or give --all.",
            "Write `sr why LINE_ID`, with --witness FILE if you like; or `sr why --all`.",
        )
    session = open_session(project)
    with working("Looking for playthroughs"):
        prover = Prover(Survey(session.project, profile_of(engine)), budget)
        content = prover.project
        who = character and content.character(character).id
        if not line_id:
            proofs = prover.prove_all(who)
        elif line_id not in content.lines_by_id and line_id in dict(content.unread_lines):
            proofs = [unreadable(line_id)]
        else:
            proofs = [prover.prove(content.line(line_id), who)]
    if not proofs:
        raise no_content(session.root, content)
    if witness and (scenario := proofs[0].as_scenario()):
        from settled_reach_cli.editing.scenario_files import write_witness

        write_witness(witness, scenario)
        session.note(f"Wrote {witness}. `sr play {witness}` replays it.")
    elif witness:
        session.note(f"The line is {proofs[0].verdict}, so there is no witness to write.")
    if everything and output_format == Format.JSON:
        if note := witnesses_left_out(proofs):
            session.note(note)
        session.print_json(proofs_json(proofs))
    elif everything:
        print_verdicts(session.out, proofs)
    elif output_format == Format.JSON:
        session.print_json(proof_json(proofs[0]))
    else:
        print_proof(session.out, content, proofs[0], session.shown_path)
