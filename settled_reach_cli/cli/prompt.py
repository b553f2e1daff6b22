"""`sr play` with no scenario: the story, one typed step at a time."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from settled_reach_cli.cli.fact_names import with_full_names
from settled_reach_cli.cli.result import Result
from settled_reach_cli.cli.scenario_files import run_to_resume
from settled_reach_cli.cli.session import Session
from settled_reach_cli.editing.scenario_files import Recording, recording_over
from settled_reach_cli.engine.state import State
from settled_reach_cli.model.content import Scenario
from settled_reach_cli.model.problems import SrError
from settled_reach_cli.model.wording import did_you_mean, plural, shown
from settled_reach_cli.output import play
from settled_reach_cli.output.terminal import Printer, ShownPath, visible
from settled_reach_cli.scenarios.offers import options_on_offer
from settled_reach_cli.scenarios.playthrough import Playthrough, resuming
from settled_reach_cli.scenarios.prompt import VERBS, Verb, is_step, next_words, typed_step, words_of
from settled_reach_cli.scenarios.steps import step_yaml

COMMANDS = {
    "look": Verb("", "Where you are, who is about, the variables, and what is on offer."),
    "journal": Verb("[WORD]", "What the character knows, and how."),
    "mind": Verb("NPC", "What an NPC really knows, and who told them."),
    "why": Verb("LINE", "What opened a line, what stops it, and whether it can still play. Takes a fact too."),
    "odds": Verb("NPC", "What an NPC could say next, and how likely each line is."),
    "undo": Verb("", "Take back the last step."),
    "save": Verb("FILE", "Record to this file, from the first step on."),
    "help": Verb("", "This list."),
    "quit": Verb("", "Leave. So does Ctrl-D."),
}
_ALIASES = {"exit": "quit", "q": "quit", "?": "help", "options": "look", "topics": "look", "state": "look"}
_SAVE_INTERVAL = 200  # past this many rows from a pipe, the file is written only once in this many


class Prompt:
    def __init__(self, now: Playthrough, recording: Recording | None, out: Printer, shown_path: ShownPath) -> None:
        self.now, self.recording, self.out, self.shown_path = now, recording, out, shown_path
        self.saved: Playthrough | None = None
        self.rows = 0
        self.failures: list[tuple[int, SrError]] = []  # each with the number of its row

    def run(self, rows: Iterable[str], piped: bool) -> None:
        for number, row in enumerate(rows, 1):
            text = row.strip()
            if not text or text.startswith("#"):
                continue
            self.rows += 1
            if piped:
                self.out.line(("> ", "bold"), text)
            try:
                if not self._run_command(text):
                    return
                if not piped or self.rows < _SAVE_INTERVAL or self.rows % _SAVE_INTERVAL == 0:
                    self.write_recording()
            except SrError as error:
                self.failures.append((number, error))
                self.out.line(f"line {number}: " if piped else "", ("failed: ", "bold red"), error.message)
                self.out.help(error.help)
            with suppress(BrokenPipeError):  # the next write notices that the reader has gone
                self.out.stream.flush()

    def write_recording(self) -> None:
        if self.recording and self.saved is not self.now:
            self.recording.write(self.now)
            self.saved = self.now

    def _run_command(self, text: str) -> bool:
        """Return whether to go on, which is False after `quit`."""
        state, out = self.now.state, self.out
        if is_step(text):
            self.now = self.now.then(with_full_names(state.project, typed_step(state, text)))
            self._show_step(state)
            return True
        first, *words = words_of(text)
        name = _ALIASES.get(first.lower(), first.lower())
        match name, words:
            case "quit", _:
                return False
            case "help", _:
                _print_help(out, words)
            case "look", _:
                play.print_scene(out, state)
            case "journal", _:
                play.print_journal(out, state, " ".join(words))
            case "mind", [npc]:
                play.print_mind(out, state, state.project.npc(npc))
            case "why", [asked]:
                self._why(asked)
            case "odds", [npc]:
                play.print_odds(out, state, state.project.speaker(npc))
            case "undo", []:
                self._undo()
            case "save", _ if words or self.recording:
                self._save(Path(" ".join(words)).expanduser() if words else None)
            case _ if name in COMMANDS:
                raise SrError(f"Type it as {shown(f'{name} {COMMANDS[name].usage}'.strip())}.")
            case _:
                cure = did_you_mean(name, [*VERBS, *COMMANDS], "`help` lists them.")
                raise SrError(f"There is no command {shown(first)}.", cure)
        return True

    def _show_step(self, before: State) -> None:
        if taken := self.now.latest:
            play.print_step(self.out, taken)
            spoken = taken.step.keys() & {"talk", "ask", "choose", "confront"}
            if spoken or options_on_offer(before) != options_on_offer(taken.state):
                play.print_offers(self.out, taken.state)

    def _why(self, name: str) -> None:
        from settled_reach_cli.analysis.static import Analysis
        from settled_reach_cli.cli.asking_why import ask_why

        state = self.now.state
        analysis = Analysis(state.project, state.profile)
        ask_why(analysis, name, None, self.now, None, self.shown_path).show(self.out)

    def _undo(self) -> None:
        if not (self.now.latest and self.now.earlier):
            raise SrError("There is nothing to undo.")
        undone, self.now = self.now, self.now.earlier
        # The checks in a resumed scenario belong to the step before them.
        while undone.resumed and undone.latest and "expect" in undone.latest.step and self.now.earlier:
            undone, self.now = self.now, self.now.earlier
        self.out.dim(f"Undid {step_yaml(undone.latest.step if undone.latest else {})}", indent=2)
        play.print_offers(self.out, self.now.state)

    def _save(self, path: Path | None) -> None:
        if path and not (self.recording and self.recording.is_at(path)):
            self.recording, self.saved = Recording(path, force=False), None
        self.write_recording()
        if self.recording:
            self.out.line(f"Recording to {self.recording.path}.", indent=2)

    def label(self) -> str:
        state = self.now.state
        place = f" at {state.location}" if state.location else ""
        return f"{state.character}{place}> "

    def next_words(self, before: Sequence[str]) -> dict[str, str]:
        if not before or list(before) == ["help"]:
            return {name: verb.meaning for name, verb in (VERBS | COMMANDS).items()}
        if list(before) == ["why"]:
            return next_words(self.now.state, ["expect", "line"]) | next_words(self.now.state, ["learn"])
        if list(before) in (["mind"], ["journal"], ["odds"]):
            return next_words(self.now.state, ["set", "mood"])  # every NPC, here or away
        return next_words(self.now.state, before) if before[0] in VERBS else {}


def _recording(session: Session, path: Path, force: bool, resumed: Scenario | None) -> Recording:
    source = resumed and resumed.origin.path
    if resumed and source and path.resolve() == Path(session.shown_path(source)).resolve():
        return recording_over(path, resumed, session.project.files[source].text, force)
    return Recording(path, force)


@contextmanager
def _leaving_on_signals() -> Iterator[None]:
    """A closed terminal or a `kill` unwinds as Ctrl-C does, so that the recording is written."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = [signal.signal(number, lambda number, _: sys.exit(128 + number)) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


def play_at_prompt(
    session: Session,
    after: Path | None,
    record: Path | None,
    force: bool,
    character: str | None,
    seed: int | None,
    out: Printer,
) -> Result:
    """Play, printing each step to `out`. A mistake at a terminal is only reported; from a pipe it fails the run."""
    piped, profile = not (sys.stdin and sys.stdin.isatty()), session.profile
    run, state = run_to_resume(session, after, character, seed) if after else (None, None)
    now = resuming(run, state) if run and state else Playthrough.start(session.project, character, profile, seed or 0)
    session.note_stripping(now.state.profile if after else profile)
    recording = _recording(session, record, force, run.scenario if run else None) if record else None
    prompt = Prompt(now, recording, out, session.shown_path)
    if now.opening and not after:
        play.print_step(out, now.opening)
    if not piped:
        play.print_scene(out, now.state)
        out.dim("Try `talk` and Tab. `help` lists the commands, and Ctrl-D leaves.")
    try:
        with _leaving_on_signals():
            prompt.run(_piped_rows() if piped else _typed_rows(prompt.label, prompt.next_words), piped)
    finally:
        _finish(session, prompt)
    if piped and not prompt.rows:
        raise SrError(
            "No scenario was given and no command came on standard input, so nothing was played.",
            "Name a file or folder, as in `sr play content/scenarios`, or run `sr play` in a terminal.",
        )
    name = prompt.recording.name if prompt.recording else "prompt"
    failures = prompt.failures if piped else []
    return Result(
        session,
        json=lambda: {"scenarios": [play.playthrough_json(prompt.now, name, failures)]},
        text=lambda _: None,  # it was printed as it was played
        passed=not failures,
    )


def _finish(session: Session, prompt: Prompt) -> None:
    recording = prompt.recording
    if recording is None:
        return
    try:
        prompt.write_recording()
    except SrError as error:
        Printer(sys.stderr).write(recording.text_of(prompt.now))
        raise SrError(error.message, "The playthrough is printed above: copy it into a file.") from error
    if steps := sum("expect" not in taken.step for taken in prompt.now.played):
        path = recording.path
        session.note(f"Recorded {plural(steps, 'step')} in {path}. `sr play {path}` plays it back.")
    elif not prompt.now.latest:
        session.note("No step was taken, so nothing was recorded.")


def _print_help(out: Printer, asked: Sequence[str]) -> None:
    """Print the verbs that were asked about, or else all of them."""
    verbs = VERBS | COMMANDS
    listed = [name for name in asked if name in verbs] or verbs
    out.table([[(name, "cyan"), f" {verbs[name].usage}"], verbs[name].meaning] for name in listed)
    out.dim("Tab completes. A step can also be typed as in a scenario: set: {phase: night}")


def _piped_rows() -> Iterator[str]:
    """Yield a row at a time, so that a program can wait for each answer."""
    for row in getattr(sys.stdin, "buffer", sys.stdin) or ():
        yield row.decode("utf-8-sig", "replace") if isinstance(row, bytes) else row


def _typed_rows(label: Callable[[], str], offers: Callable[[Sequence[str]], Mapping[str, str]]) -> Iterator[str]:
    """Yield rows until Ctrl-D, or Ctrl-C on an empty row. Ctrl-C on a half-typed one only drops it."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import CompleteEvent, Completer, Completion
    from prompt_toolkit.document import Document
    from prompt_toolkit.output import ColorDepth

    class Words(Completer):
        def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
            typed = document.get_word_before_cursor(WORD=True)
            before = document.text_before_cursor
            offered = offers(words_of(before[: len(before) - len(typed)]))
            # Ids share long openings, so a word from the middle of one finds it too.
            found = [word for word in offered if word.startswith(typed)] or [word for word in offered if typed in word]
            for word in found:
                hint = visible(" ".join(offered[word].split()))
                yield Completion(f'"{word}"' if " " in word else word, -len(typed), visible(word), hint)

    session: PromptSession[str] = PromptSession(
        completer=Words(),
        complete_while_typing=False,
        color_depth=ColorDepth.DEPTH_1_BIT if os.environ.get("NO_COLOR") else None,
    )
    while True:
        try:
            # Pasted text can hold several commands.
            yield from session.prompt([("bold", visible(label()))]).splitlines()
        except EOFError:
            return
        except KeyboardInterrupt:
            if not session.default_buffer.text:
                return
