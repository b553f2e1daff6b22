"""sr/playthrough: some steps replayed, and what the player could do next."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from settled_reach_cli.analysis.plain_words import step_words
from settled_reach_cli.editing.scenario_files import check_new_file
from settled_reach_cli.engine.state import State
from settled_reach_cli.lint.file_names import clashes
from settled_reach_cli.lsp.requests.request import Json, Request, Source, optional, profile_in, profiles
from settled_reach_cli.lsp.workspace import error_words
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.wording import as_text, shown
from settled_reach_cli.output.play import print_journal, rows_of
from settled_reach_cli.output.terminal import printed
from settled_reach_cli.scenarios.offers import (
    confrontable,
    draws_in,
    events_on_offer,
    options_on_offer,
    present,
    topics_for,
    without_picks,
)
from settled_reach_cli.scenarios.playthrough import PlayedStep, Playthrough
from settled_reach_cli.scenarios.steps import Step, checked_step, places_named, scenario_yaml, short_name, step_yaml

_EMPTY: Json = {
    "opening": [],
    "notes": [],
    "steps": [],
    "kept": [],
    "draws": [],
    "moves": [],
    "journal": [],
    "scenario": "",
    "folder": "",
    "nameError": None,
    "character": "",
    "profile": "",
    "choices": {"character": [], "profile": []},
}


def _playthrough(source: Source, params: Json) -> Json:
    project, renames, name = source.project, source.renames, optional(params, "name", str)
    asked, seed = optional(params, "character", str), optional(params, "seed", int) or 0
    character = asked and renames.name("character", asked)
    choices = {"character": list(project.characters), "profile": list(profiles(project))}
    try:
        now = Playthrough.start(project, character, profile_in(project, params), seed)
    except SrError as error:  # the choices stay, so that the writer can put it right
        return {"choices": choices, "error": error_words(error)}
    followed = [renames.step(step) for step in optional(params, "steps", list) or []]
    steps, draws, at = [], [], optional(params, "at", int)
    at = len(followed) - 1 if at is None else at
    for index, (held, playable, notes) in enumerate(followed):
        label = _label_of_any(project, held)
        entry: Json = {"step": held, "label": label, "happened": [], "notes": notes, "error": None}
        steps.append(entry)
        if playable is None and notes:
            continue
        before = now.state
        try:
            now = now.then(checked_step(project, playable))
        except SrError as error:
            entry["error"] = error_words(error)
        else:
            entry["happened"] = _transcript(now.latest)
        if index == at or (entry["error"] and index < at):
            draws = _draws(before, playable, has_failed=bool(entry["error"]))
        if entry["error"]:
            break
    state = now.state
    folder = source.folder.root / _scenarios_folder(project)
    return {
        "opening": _transcript(now.opening),
        "notes": [renames.note(asked)] if asked and not character else [],
        "steps": steps,
        "kept": [{"step": each.held, "label": _label_of_any(project, each.held)} for each in followed[len(steps) :]],
        "draws": draws,
        "moves": [
            {"group": next(iter(step)), "label": _label(state.project, step), "step": step} for step in _moves(state)
        ],
        "journal": printed(lambda out: print_journal(out, state)).splitlines(),
        "scenario": scenario_yaml(now.as_scenario(name or "playthrough")) if now.latest else "",
        "folder": folder.as_uri(),
        "nameError": _name_error(project, folder, name) if name else None,
        "character": state.character,
        "profile": state.profile.name,
        "choices": choices,
    }


def _draws(state: State, written: object, has_failed: bool) -> list[Json]:
    """Return the lines that could play in the step. If it has failed, they are those that could mend it."""
    try:
        step = checked_step(state.project, written)
        draws = list(draws_in(state, without_picks(step) if has_failed else step))
    except SrError:  # it draws nothing, and its own row says why
        return []
    return [
        {
            "label": "Could think" if draw.line.is_monologue else "Could say",
            "lines": [
                {
                    "id": line.id,
                    "text": line.text,
                    "share": weight / draw.odds.total,
                    "played": line is draw.line and not has_failed,
                    "step": draw.picking(state, line),
                }
                for line, weight in draw.odds.likeliest_first
            ],
        }
        for draw in draws
    ]


def _name_error(project: Project, folder: Path, name: str) -> str | None:
    """Return why a new scenario cannot have this name, as its own and as its file's."""
    taken = {each.name: each.origin.path for each in project.scenarios}
    if other := name if name in taken else dict(clashes({name, *taken})).get(name):
        return f"{taken[other]} already has the scenario {shown(other)}. Choose another name."
    try:
        check_new_file(folder, f"{name}.yaml")
    except SrError as error:
        return error_words(error)
    return None


def _transcript(taken: PlayedStep | None) -> list[str]:
    return [f"{row.speaker[0]}: {row.text}" if row.speaker else row.text for row in rows_of(taken)]


def _scenarios_folder(project: Project) -> PurePosixPath:
    """Return the folder that holds the most scenarios, or the usual one if there are none."""
    folders = Counter(PurePosixPath(each.origin.path).parent for each in project.scenarios)
    return folders.most_common(1)[0][0] if folders else PurePosixPath(project.config.content, "scenarios")


def _moves(state: State) -> Iterator[Step]:
    """Yield steps that can happen now, those of an open encounter first."""
    project = state.project
    names = {npc: short_name(project, npc) for npc in project.npcs}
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


def _label_of_any(project: Project, written: object) -> str:
    try:
        return _label(project, checked_step(project, written))
    except SrError:
        return "Not a step"


def _label(project: Project, step: Step) -> str:
    """Return the step in words; or as it is written, if it names something that the project no longer has."""
    match step:
        case {"choose": name} if name in project.lines_by_id:
            return project.lines_by_id[name].text.strip()  # in full, since two answers may start alike
        case {"event": name}:
            return project.words_of(name)
    try:
        return as_text(step_words(project, step))
    except SrError:
        return step_yaml(step)


PLAYTHROUGH = Request("sr/playthrough", _playthrough, _EMPTY)
