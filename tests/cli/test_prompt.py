import io
import os
import signal
import subprocess

import pexpect
import pytest
from helpers.machine import needs_posix
from helpers.project import SR, line

LIE = ["set confidence kael suspects", "ask sera kael say sera_alibi", "go corridor_b7", "event see_kael_in_b7"]
DETECTIVE = ["--character", "detective"]


@pytest.fixture
def typed(desk, monkeypatch):
    def run(rows, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(rows)) if isinstance(rows, list) else rows)
        return desk.sr("play", *arguments)

    return run


def steps_in(desk, path):
    return [row[4:] for row in desk.read(path).splitlines() if row.startswith("  - ") and "expect" not in row]


def test_the_journal_says_how_each_thing_is_known(sample, typed):
    assert "faded from knows_of" in typed([*LIE, "wait", "journal alibi"], *DETECTIVE).out
    journal = typed([*LIE, "journal"], *DETECTIVE).out.partition("> journal")[2]
    for words in (
        "investigation.kael_dock_alibi at knows_of\n",
        "told by Sera Venn\n    contradicted by investigation.kael_corridor_sighting",
        "observed\n    contradicted by investigation.kael_dock_alibi",
        "known from the start",
        "Sera Venn: person_of_interest, mood content, 5 talks, established",
    ):
        assert words in journal
    assert "Lera" not in journal


def test_a_false_rumour_is_traced_to_its_liar_even_after_it_comes_back_to_them(sample, typed):
    fact = "investigation.kael_dock_alibi"
    rows = [f"tell lera torek {fact} lie", f"tell torek voss {fact}", f"tell voss lera {fact}", "mind voss"]
    assert "(Lera -> Torek Lintar -> Voss)" in typed(rows).out


def test_options_go_by_number_and_undo_takes_back_the_draw_too(sample, typed):
    result = typed([*LIE, "talk sera", "undo", "talk sera", "1", "undo", "undo", "undo", "journal sera"], *DETECTIVE)
    _, first, again = (part.partition("> ")[0] for part in result.out.split("> talk sera"))
    assert first == again
    assert "1.  Bell to bell" in first
    assert "ask sera cargo | commission" in first
    assert "DETECTIVE  Bell to bell" in result.out
    assert "Sera Venn: friendly" in result.out


def test_every_command_records_a_step_that_plays_back(sample, typed):
    fact = "investigation.kael_corridor_meeting"
    rows = ["# a comment", "", "talk kael", "ask lera about kael", "ask lera about commission", "ask lera", "walk_away"]
    rows += [f"learn {fact} knows_details", f"tell lera {fact}", f"tell lera torek {fact} overheard", "observe voss"]
    rows += ["converse torek voss seen", "pressure worried_partner external", "trigger post_conversation kael"]
    rows += ["confront kael about naia", "wait 2", "set mood kael warm", "set count kael 1", "set situations alone"]
    rows += ["expect mood kael warm", "expect can_confront voss false", "set: {phase: night}", "- {talk: voss}"]
    result = typed([*rows, "look", "help", "help ask", "quit", "talk nobody"], "--record", "saves/all.yaml")
    assert result.code == 0, result.out
    assert len(steps_in(sample, "saves/all.yaml")) == len(rows) - 4
    assert sample.sr("play", "saves/all.yaml").code == 0


def test_a_recording_is_a_test_that_survives_new_lines_and_fails_when_the_story_breaks(sample, typed):
    typed([*LIE, "talk sera"], *DETECTIVE, "--record", "content/scenarios/mine.yaml")
    assert not sample.findings("content/scenarios/mine.yaml")
    sample.write("content/more.yaml", [line(f"more_{number}", role="any") for number in range(50)])
    assert sample.sr("play", "mine").code == 0
    sample.edit(
        "content/dialogue/sera.yaml", "kael_dock_alibi, confidence: knows_of", "kael_dock_alibi, confidence: suspects"
    )
    assert "to know investigation.kael_dock_alibi at knows_of, but found suspects" in sample.sr("play", "mine").out


@pytest.mark.parametrize("name", ["content/scenarios/Rumour.yaml", "aux.yaml", "what?.yaml"])
def test_a_recording_is_refused_a_name_that_another_system_cannot_hold(sample, typed, name):
    result = typed(["wait 1"], "--record", name)
    assert (result.code, "Windows" in result.err) == (2, True)


def test_a_recording_is_a_save(sample, typed):
    flags = [*DETECTIVE, "--seed", 7, "--engine", "intended"]
    rest = ["talk sera", "ask sera", "talk voss"]
    typed([*LIE, *rest], *flags, "--record", "whole/save.yaml")
    typed([*LIE, "talk lera"], *flags, "--record", "save.yaml")
    assert typed(["undo", *rest], "--after", "save.yaml", "--record", "save.yaml").code == 0
    assert sample.read("save.yaml") == sample.read("whole/save.yaml")
    typed(["talk lera"], "--after", "save.yaml")
    assert sample.read("save.yaml") == sample.read("whole/save.yaml")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--record", "content/scenarios/rumour.yaml"],
        ["--record", "content/scenarios/rumour.yaml", "--after", "sera-lie"],
        ["--record", "content/scenarios/rumour.yaml", "--after", "rumour"],
        ["--record", "content/scenarios/rumour.yaml/x.yaml"],
        ["--record", "content/scenarios", "--force"],
    ],
)
def test_a_file_that_is_there_is_left_alone(sample, typed, arguments):
    before = sample.read("content/scenarios/rumour.yaml")
    result = typed(["talk kael"], *arguments)
    assert (result.code, result.out, sample.read("content/scenarios/rumour.yaml")) == (2, "", before)


def test_force_replaces_and_save_does_not(sample, typed):
    sample.write("notes.yaml", "mine")
    assert typed(["talk kael", "save notes.yaml", "save new.yaml", "wait"]).code == 1
    assert (sample.read("notes.yaml"), steps_in(sample, "new.yaml")) == ("mine", ["talk: kael", "wait: 1"])
    typed(["talk kael", "undo"], "--record", "notes.yaml", "--force")
    typed(["talk kael", "undo"], "--record", "none.yaml")
    assert (sample.read("notes.yaml"), (sample.root / "none.yaml").exists()) == ("mine", False)
    typed(["wait"], "--record", "notes.yaml", "--force")
    assert steps_in(sample, "notes.yaml") == ["wait: 1"]


def test_a_file_edited_meanwhile_is_kept_and_so_is_the_playthrough(sample, typed):
    class Meddling(io.StringIO):
        def __iter__(self):
            yield "talk kael"
            sample.write("save.yaml", "edited")
            yield "wait 3"

    result = typed(Meddling(), "--record", "save.yaml")
    assert (result.code, sample.read("save.yaml")) == (2, "edited")
    assert "  - wait: 3\n" in result.err


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("tlak kael", "Did you mean `talk`?"),
        ("talk lear", "Did you mean `lera`?"),
        ("talk", "Type it as `talk NPC"),
        ("talk kael say", "must follow `say`"),
        ("observe kael now", "no place for `now`"),
        ("confront kael", "no grounds"),
        ("3", "no option 3"),
        ("undo", "nothing to undo"),
        ("walk_away", "No encounter"),
        ("go dokc", "Did you mean `dock`?"),
        ("wait -1", "at least 0"),
        ("wait soon", "whole number"),
        ("set mood kael", "something more"),
        ("set moood kael warm", "Did you mean `mood`?"),
        ("expect mood kael warm", "found content"),
        ("talk: [", "failed"),
        ("{talk: kael, ask: kael}", "does not go with"),
        ("mind", "Type it as `mind NPC`"),
    ],
)
def test_a_slip_is_explained_and_records_nothing(sample, typed, row, words):
    result = typed([row, "wait 1"], "--record", "save.yaml")
    assert (result.code, steps_in(sample, "save.yaml")) == (1, ["wait: 1"])
    assert "line 1: failed: " in result.out
    assert words in result.out


def test_piped_json_is_one_object_and_empty_input_is_no_pass(sample, typed):
    (run,) = typed(["talk kael", "journal", "talk nobody"], "--format", "json").json["scenarios"]
    assert (run["passed"], run["failures"][0]["line"]) == (False, 3)
    assert "said" in [row["kind"] for row in run["transcript"]]
    assert typed([]).code == 2


def test_the_prompt_works_on_day_one(desk, typed):
    desk.write("content/dock.yaml", [line("d_001", tags=["zora"])])
    result = typed(["talk pilot", "talk zora", "look", "journal"], "--record", "save.yaml")
    assert (result.code, "ZORA  Words of d_001." in result.out) == (0, True)
    assert desk.sr("play", "save.yaml").code == 0


@needs_posix
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_long_piped_playthrough_that_is_interrupted_loses_nothing(sample, ending):
    def heeding_ctrl_c():  # a background job starts with it ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*SR, "play", "--record", "save.yaml"], text=True, preexec_fn=heeding_ctrl_c, **pipes) as sr:
        sr.stdin.write("wait 1\n" * 210 + "wait 2\n")
        sr.stdin.flush()
        assert any("2 minutes pass" in row for row in sr.stdout)
        sr.send_signal(ending)
        assert "Traceback" not in sr.stderr.read()
    assert len(steps_in(sample, "save.yaml")) == 211


def terminal(*arguments):
    env = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    env |= {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1"}
    child = pexpect.spawn(
        SR[0], [*SR[1:], "play", *arguments], env=env, encoding="utf-8", dimensions=(40, 160), timeout=60
    )
    ready(child)
    return child


def ready(child):
    """The prompt turns bracketed paste on once it is reading keys."""
    child.expect_exact("\x1b[?2004h")


@needs_posix
def test_at_a_terminal_tab_completes_names_turn_amber_and_a_slip_is_only_a_slip(sample):
    child = terminal(*DETECTIVE, "--record", "save.yaml")
    child.send("set confidence kael suspects\r")
    ready(child)
    child.send("ask sera kael say sera_ali\t")
    child.expect_exact("bi")
    child.send("\r")
    child.expect(r"\x1b\[1;32mSERA VENN")
    ready(child)
    child.send("event see_kael_i\t")
    child.expect_exact("n_b7")
    child.send("\r")
    child.expect(r"38;5;214mSera Venn turns amber")
    ready(child)
    child.send("tlak\r")
    child.expect_exact("Did you mean `talk`?")
    ready(child)
    child.send("half a comm\x03")
    ready(child)
    child.send("undo\r")
    child.expect_exact("Undid event: see_kael_in_b7")
    ready(child)
    child.sendeof()
    child.expect(pexpect.EOF)
    assert (child.wait(), steps_in(sample, "save.yaml")) == (0, ["set: {confidence: {kael: suspects}}", "ask: sera"])


@needs_posix
@pytest.mark.parametrize("ending", ["ctrl-c", "hang-up", "kill"])
def test_however_a_terminal_session_ends_the_recording_is_whole(sample, ending):
    child = terminal("--record", "save.yaml")
    child.send("talk kael\r")
    child.expect_exact("KAEL DAVAN")
    ready(child)
    if ending == "ctrl-c":
        child.sendintr()
    else:
        child.kill(signal.SIGHUP if ending == "hang-up" else signal.SIGKILL)
    child.expect(pexpect.EOF)
    assert "Traceback" not in child.before
    child.close()
    assert (steps_in(sample, "save.yaml"), sample.sr("play", "save.yaml").code) == (["talk: kael"], 0)


def test_why_and_odds_answer_from_where_the_player_is_and_take_no_step(desk, story, typed):
    desk.story(**story)
    rows = ["why lead", "odds ada", "talk ada say tip", "odds ada", "ask ada say lead", "why lead"]
    result = typed(rows, "--record", "r.yaml")
    before, first_odds, _, later_odds, _, after = result.out.split("> ")[1:]
    assert "Right now: it needs world.tip at knows_of; it is not known." in before
    assert "can reach it in 2 steps" in before
    assert (first_odds.count("50%  1/2"), later_odds.count("33%  1/3")) == (2, 3)
    assert "opened by step 1: talk: ada, say: tip" in after
    assert "Right now: nothing stops it." in after
    assert (result.code, len(steps_in(desk, "r.yaml"))) == (0, 2)


@pytest.mark.parametrize(
    ("row", "words"), [("why", "`why LINE`"), ("why leed", "`lead`"), ("odds", "`odds NPC`"), ("odds adda", "`ada`")]
)
def test_why_and_odds_say_how_to_ask(desk, story, typed, row, words):
    desk.story(**story)
    result = typed([row])
    assert (result.code, words in result.out) == (1, True)
