"""sr/playthrough: some steps replayed, and what the player could do next."""

import io
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from settled_reach_cli.engine.state import State
from settled_reach_cli.lsp.requests.params import Json, error_words, optional, profile_in
from settled_reach_cli.lsp.requests.source import Source
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.values import as_tuple
from settled_reach_cli.model.wording import listing, plural
from settled_reach_cli.output.play.journal import print_journal
from settled_reach_cli.output.play.narration import Row, rows_of
from settled_reach_cli.output.terminal import Printer
from settled_reach_cli.scenarios.offers import confrontable, events_on_offer, options_on_offer, present, topics_for
from settled_reach_cli.scenarios.playthrough import Playthrough, typed_name
from settled_reach_cli.scenarios.steps import Step, places_named
from settled_reach_cli.scenarios.to_yaml import scenario_yaml, step_yaml
from settled_reach_cli.scenarios.validate_step import checked_step

EMPTY: Json = {
    "opening": [],
    "steps": [],
    "moves": [],
    "journal": [],
    "scenario": "",
    "folder": "",
    "character": "",
    "profile": "",
}
_DONE_TO_AN_NPC = {
    "talk": "Talk to",
    "ask": "Ask",
    "confront": "Confront",
    "leave": "Leave",
    "walk_away": "Walk away from",
    "observe": "Watch",
}


def answer(source: Source, params: Json) -> Json:
    project, name = source.project, optional(params, "name", str) or "playthrough"
    seed = optional(params, "seed", int) or 0
    now = Playthrough.start(project, optional(params, "character", str), profile_in(project, params), seed)
    steps = []
    for written in optional(params, "steps", list) or []:
        entry: Json = {"step": written, "label": "Not a step", "happened": [], "error": None}
        steps.append(entry)
        try:
            step = checked_step(project, written)
            entry["label"] = _label(project, step)
            now = now.then(step)
        except SrError as error:
            entry["error"] = error_words(error)
            break
        entry["happened"] = [_words(row) for row in rows_of(now.latest)] if now.latest else []
    state, journal = now.state, io.StringIO()
    print_journal(Printer(journal), state)
    return {
        "opening": [_words(row) for row in rows_of(now.opening)] if now.opening else [],
        "steps": steps,
        "moves": [
            {"group": next(iter(step)), "label": _label(state.project, step), "step": step} for step in _moves(state)
        ],
        "journal": journal.getvalue().splitlines(),
        "scenario": scenario_yaml(now.as_scenario(name)) if now.latest else "",
        "folder": (source.folder.root / _scenarios_folder(project)).as_uri(),
        "character": state.character,
        "profile": state.profile.name,
    }


def _words(row: Row) -> str:
    speaker = row.speaker if isinstance(row.speaker, str) else row.speaker[0]
    return f"{speaker}: {row.text}" if speaker else row.text


def _scenarios_folder(project: Project) -> PurePosixPath:
    """Return the folder that holds the most scenarios, or the usual one if there are none."""
    folders = Counter(PurePosixPath(each.origin.path).parent for each in project.scenarios)
    return folders.most_common(1)[0][0] if folders else PurePosixPath(project.config.content, "scenarios")


def _moves(state: State) -> Iterator[Step]:
    """Yield steps that can happen now, those of an open encounter first."""
    project = state.project
    names = {npc: typed_name(project, npc) or npc for npc in project.npcs}
    yield from ({"choose": line.id} for line in options_on_offer(state))
    if state.encounter:
        name = names[state.encounter.npc]
        yield from ({"ask": name, "topic": topic} for topic in topics_for(state, name))
        yield from ({verb: name} for verb in ("ask", "leave", "walk_away"))
    speakers = dict.fromkeys(npc.id for npc in present(state) if _can_speak(project, npc.id))
    yield from ({"talk": names[npc]} for npc in speakers)
    yield from ({"confront": names[npc.id]} for npc in confrontable(state) if npc.id in speakers)
    yield from ({"event": event.id} for event in events_on_offer(state))
    yield from ({"observe": names[npc.id]} for npc in present(state) if npc.goes_to(state.location))
    yield from ({"enter": place} for place in project.cached(places_named) if place != state.location)
    yield from ({"wait": 1}, {"idle": 1})


def _can_speak(project: Project, npc: str) -> bool:
    try:
        project.speaker(npc)
    except SrError:
        return False
    return True


def _label(project: Project, step: Step) -> str:
    """Return the step in words. It may name something that the project no longer has."""

    def called(name: str) -> str:
        return project.name_of(project.npc_ids.get(name, name))

    for verb, words in _DONE_TO_AN_NPC.items():
        if verb in step:
            about = listing([*as_tuple(step.get("topic")), *map(called, as_tuple(step.get("about")))])
            if about:
                return f"{words} {called(step[verb])} about {about}"
            return f"{words} {called(step[verb])}" + (" what is new" if verb == "ask" else "")
    match step:
        case {"choose": name} | {"event": name}:
            return project.words_of(name)
        case {"enter": place}:
            return f"Go to {place}"
        case {"wait": minutes}:
            return f"Wait {plural(int(minutes), 'minute')}"
        case {"idle": minutes}:
            return f"Wait {plural(int(minutes), 'minute')}, and think"
    return step_yaml(step)
