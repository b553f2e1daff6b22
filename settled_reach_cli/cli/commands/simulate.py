from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from settled_reach_cli.cli import options
from settled_reach_cli.cli.options import completing, profile_of
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.vocabulary import Phase
from settled_reach_cli.output.terminal import working


def _state(metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="The state", **more)


def _known(kind: str) -> Any:
    return completing(lambda project: project.known[kind])


@shows_result
def command(
    npc: Annotated[str | None, options.npc_option("Who is spoken to, or whom a --trigger is about.")] = None,
    role: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Anyone with this role.", autocompletion=completing(lambda project: project.roles)
        ),
    ] = None,
    trigger: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A thought, rather than dialogue.", autocompletion=_known("trigger")),
    ] = None,
    choose: Annotated[
        str | None,
        typer.Option(
            metavar="OPTION",
            help="The replies to this option of the player's.",
            autocompletion=completing(lambda project: (line.id for line in project.lines if line.when.by_player)),
        ),
    ] = None,
    follow_up: Annotated[bool, typer.Option("--follow-up", help="Not the opening exchange, so no greeting.")] = False,
    confront: Annotated[bool, typer.Option("--confront", help="The reply to being confronted.")] = False,
    count: Annotated[int | None, _state("N", "Earlier talks with this NPC; not the number of draws.", min=0)] = None,
    relationship: Annotated[
        list[str] | None, _state("[NPC=]STATE", "unknown, known, friendly, person_of_interest or hostile. Repeatable.")
    ] = None,
    confidence: Annotated[str | None, _state("LEVEL", "How well the NPC is known.")] = None,
    knows: Annotated[
        list[str] | None,
        _state(
            "FACT[=LEVEL]", "On top of starting knowledge; `=none` forgets. Repeatable.", autocompletion=options.FACTS
        ),
    ] = None,
    played: Annotated[
        list[str] | None,
        _state(
            "ID[=MINUTES]",
            "A line or event that has played, just now or that long ago; it grants nothing here. Repeatable.",
            autocompletion=completing(lambda project: [*project.lines_by_id, *project.events]),
        ),
    ] = None,
    variable: Annotated[
        list[str] | None,
        _state(
            "NAME=VALUE",
            "A variable's value. Repeatable.",
            autocompletion=completing(lambda project: (f"{name}=" for name in project.variables)),
        ),
    ] = None,
    attribute: Annotated[
        list[str] | None, _state("[NPC/]KEY=VALUE", "Something noted about an NPC. Repeatable.")
    ] = None,
    phase: Annotated[Phase | None, _state("TIME", "morning, afternoon (the default), evening or night.")] = None,
    mood: Annotated[
        str | None, _state("NAME", "The NPC's mood. The default is content.", autocompletion=_known("mood"))
    ] = None,
    location: Annotated[str | None, _state("PLACE", "The default is the NPC's first.")] = None,
    topic: Annotated[list[str] | None, _state("NAME", "A topic raised. Repeatable.")] = None,
    situation: Annotated[
        list[str] | None,
        _state("NAME", "One that the world adds, such as alone. Repeatable.", autocompletion=_known("situation")),
    ] = None,
    after: Annotated[Path | None, _state("SCENARIO", "Start where this playthrough ends.")] = None,
    character: options.CharacterOption = None,
    samples: Annotated[int, typer.Option(metavar="N", min=1, help="Draw this many times, and show the tally.")] = 1,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Another seed gives another draw. The default is 0.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every stopped line, not only the closest.")] = False,
    engine: options.EngineOption = None,
    language: options.LanguageOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """Hear what would play in one state, with exact odds, and what stopped the rest."""
    from settled_reach_cli.analysis.simulate import named_npcs, question_from, simulate, warnings_for
    from settled_reach_cli.cli.fact_names import full_name
    from settled_reach_cli.cli.scenario_files import run_to_resume
    from settled_reach_cli.engine.step import start
    from settled_reach_cli.output.simulate import print_simulation, simulation_json

    if not (npc or role or trigger or choose):
        raise SrError(
            "Say who is spoken to, or what prompts a thought.", "Give --npc NAME, --role NAME or --trigger NAME."
        )
    session = open_session(project, npcs=[npc, *named_npcs(relationship or (), attribute or ())])
    session.show_in(language)
    if after:
        _, state = run_to_resume(session, after, character, profile_of(engine))
        state = state if seed is None else state._replace(seed=seed)
    else:
        state = start(session.project, character, profile_of(engine), seed or 0)
    facts = (each.partition("=") for each in knows or ())
    asked = question_from(
        state.project,
        npc=npc,
        role=role,
        trigger=trigger,
        choose=choose,
        count=count,
        relationship=relationship or (),
        confidence=confidence,
        played=played or (),
        variable=variable or (),
        knows=[full_name(state.project, fact) + sign + level for fact, sign, level in facts],
        attribute=attribute or (),
        phase=phase,
        mood=mood,
        location=location,
        topic=topic or (),
        situation=situation or (),
        follow_up=follow_up,
        confront=confront,
    )
    with working("Drawing"):
        result = simulate(state, replace(asked, resumed=after is not None))
        tally = result.tally(samples)
    if after:  # any line may have played on the way
        session.note_stripping(state.profile)
    else:
        played_as, moment = state.project, result.moment
        pool = played_as.dialogue_of(moment.npc) if moment else played_as.thoughts_on(asked.trigger or "")
        session.note_stripping(profile_of(engine), pool)
    session.note(*warnings_for(result))
    return Result(
        session,
        json=lambda: simulation_json(result, tally, samples),
        text=lambda out: print_simulation(out, result, tally, samples, everything),
    )
