from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zlib import crc32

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

if TYPE_CHECKING:
    from settled_reach_cli.analysis.proving.prover import Proof
    from settled_reach_cli.cli.session import Session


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
    from settled_reach_cli.analysis.proving.prover import BUDGET, Prover, unreadable
    from settled_reach_cli.analysis.reachability.survey import Survey
    from settled_reach_cli.cli.session import no_content, open_session
    from settled_reach_cli.output.terminal import working
    from settled_reach_cli.output.why import proof_json

    if bool(line_id) == everything or (everything and witness):
        raise SrError(
            "Name one line, or give --all.",
            "Write `sr why LINE_ID`, with --witness FILE if you like; or `sr why --all`.",
        )
    session = open_session(project)
    content = session.project
    who = character and content.character(character).id
    with working("Looking for playthroughs"):
        prover = Prover(Survey(content, profile_of(engine)), budget or BUDGET)
        if not line_id:
            proofs = prover.prove_all(who)
        elif line_id not in content.lines_by_id and line_id in dict(content.unread_lines):
            proofs = [unreadable(line_id)]
        else:
            proofs = [prover.prove(content.line(line_id), who)]
    if not proofs:
        raise no_content(session.root, content)
    if witness:
        _save(session, proofs[0], witness)
    if everything:
        _answer_all(session, proofs, output_format)
    elif output_format == Format.JSON:
        session.print_json(proof_json(proofs[0]))
    else:
        _print_one(session, proofs[0])


def _answer_all(session: "Session", proofs: "list[Proof]", output_format: Format) -> None:
    from settled_reach_cli.model.wording import plural
    from settled_reach_cli.output.why import LISTED_STEPS, print_verdicts, proof_json

    if output_format == Format.TEXT:
        print_verdicts(session.out, proofs)
        return
    if long := sum(proof.length > LISTED_STEPS for proof in proofs):
        session.note(
            f"{plural(long, 'witness', 'witnesses')} of over {LISTED_STEPS} steps left out. `sr why ID` gives "
            f"each whole."
        )
    session.print_json({"lines": [proof_json(proof, LISTED_STEPS) for proof in proofs]})


def _save(session: "Session", proof: "Proof", path: Path) -> None:
    from settled_reach_cli.editing.atomic_write import write_whole
    from settled_reach_cli.scenarios.to_yaml import scenario_yaml

    scenario = proof.as_scenario()
    if scenario is None:
        session.note(f"The line is {proof.verdict}, so there is no witness to write.")
        return
    old = path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""
    if old and old != _stamped(old.partition(b"\n")[2]):
        raise SrError(
            f"{path} holds work that is not an untouched witness, so it was left alone.",
            "Choose another name, or delete it first.",
        )
    write_whole(path, _stamped(scenario_yaml(scenario).encode()))
    session.note(f"Wrote {path}. `sr play {path}` replays it.")


def _stamped(scenario: bytes) -> bytes:
    return f"# From sr why, which replaces it only while it is unedited ({crc32(scenario):08x}).\n".encode() + scenario


def _print_one(session: "Session", proof: "Proof") -> None:
    from settled_reach_cli.loading.positions import position_of
    from settled_reach_cli.output.why import print_verdict, print_witness

    out, project = session.out, session.project
    if line := project.lines_by_id.get(proof.line_id):
        place = f"{session.shown_path(line.origin.path)}:{position_of(project, line.origin)[0]}"
        out.line((line.id, "bold cyan"), (f"  {place}", "dim"))
        out.line(
            (f"{project.speaker_name(line)}{' thinks' if line.is_monologue else ''}: ", "bold"), line.text, indent=2
        )
        out.line()
    print_verdict(out, proof)
    print_witness(out, proof)
