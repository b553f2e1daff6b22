from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from settled_reach_cli.cli import options
from settled_reach_cli.cli.result import Result, shows_result
from settled_reach_cli.cli.session import open_session
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.vocabulary import Phase
from settled_reach_cli.output.terminal import working


def _state(metavar: str, help: str, completion: Any = None, **more: Any) -> Any:
    return options.value(metavar, help, completion, rich_help_panel="The state", **more)


@shows_result
def command(
    npc: Annotated[str | None, options.npc("Who is spoken to, or whom a --trigger is about.")] = None,
    role: Annotated[str | None, options.value("NAME", "Anyone with this role.", options.ROLES)] = None,
    trigger: Annotated[
        str | None, options.value("NAME", "A thought, rather than dialogue.", options.known("trigger"))
    ] = None,
    choose: Annotated[
        str | None, options.value("OPTION", "The replies to this option of the player's.", options.OPTIONS)
    ] = None,
    follow_up: Annotated[bool, options.flag("--follow-up", "Not the opening exchange, so no greeting.")] = False,
    confront: Annotated[bool, options.flag("--confront", "The reply to being confronted.")] = False,
    count: Annotated[int | None, _state("N", "Earlier talks with this NPC; not the number of draws.", min=0)] = None,
    relationship: Annotated[
        list[str] | None, _state("[NPC=]STATE", "unknown, known, friendly, person_of_interest or hostile. Repeatable.")
    ] = None,
    confidence: Annotated[str | None, _state("LEVEL", "How well the NPC is known.")] = None,
    knows: Annotated[
        list[str] | None,
        _state("FACT[=LEVEL]", "On top of starting knowledge; `=none` forgets. Repeatable.", options.FACTS),
    ] = None,
    played: Annotated[
        list[str] | None,
        _state(
            "ID[=MINUTES]",
            "A line or event that has played, just now or that long ago; it grants nothing here. Repeatable.",
            options.LINES_AND_EVENTS,
        ),
    ] = None,
    variable: Annotated[
        list[str] | None, _state("NAME=VALUE", "A variable's value. Repeatable.", options.VARIABLES)
    ] = None,
    attribute: Annotated[
        list[str] | None, _state("[NPC/]KEY=VALUE", "Something noted about an NPC. Repeatable.")
    ] = None,
    phase: Annotated[Phase | None, _state("TIME", "morning, afternoon (the default), evening or night.")] = None,
    mood: Annotated[
        str | None, _state("NAME", "The NPC's mood. The default is content.", options.known("mood"))
    ] = None,
    location: Annotated[str | None, _state("PLACE", "The default is the NPC's first.")] = None,
    topic: Annotated[list[str] | None, _state("NAME", "A topic raised. Repeatable.")] = None,
    situation: Annotated[
        list[str] | None,
        _state("NAME", "One that the world adds, such as alone. Repeatable.", options.known("situation")),
    ] = None,
    after: Annotated[Path | None, _state("SCENARIO", "Start where this playthrough ends.")] = None,
    character: options.CharacterOption = None,
    samples: Annotated[int, options.value("N", "Draw this many times, and show the tally.", min=1)] = 1,
    seed: Annotated[int | None, options.value("N", "Another seed gives another draw. The default is 0.")] = None,
    everything: Annotated[bool, options.flag("--all", "List every stopped line, not only the closest.")] = False,
    engine: options.EngineOption = None,
    language: options.LanguageOption = None,
    project: options.ProjectOption = None,
) -> Result:
    """Hear what would play in one state, with exact odds, and what stopped the rest."""
    from settled_reach_cli.analysis.simulate import Simulation, named_npcs, question_from
    from settled_reach_cli.cli.fact_names import full_name
    from settled_reach_cli.cli.scenario_files import starting_state
    from settled_reach_cli.output.simulate import print_simulation, simulation_json

    if not (npc or role or trigger or choose):
        raise SrError(
            "Say who is spoken to, or what prompts a thought.", "Give --npc NAME, --role NAME or --trigger NAME."
        )
    session = open_session(project, engine=engine, npcs=[npc, *named_npcs(relationship or (), attribute or ())])
    session.show_in(language)
    state = starting_state(session, after, character, seed)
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
        result = Simulation(state, replace(asked, resumed=after is not None))
        tally = result.tally(samples)
    if after:  # any line may have played on the way
        session.note_stripping(state.profile)
    else:
        played_as, moment = state.project, result.moment
        pool = played_as.dialogue_of(moment.npc) if moment else played_as.thoughts_on(asked.trigger or "")
        session.note_stripping(session.profile, pool)
    session.note(*result.warnings())
    return Result(
        session,
        json=lambda: simulation_json(result, tally, samples),
        text=lambda out: print_simulation(out, result, tally, samples, everything),
    )
