import codecs
import re

import pytest
from helpers.project import HERO, facts, npc
from hypothesis import example, given, settings
from hypothesis import strategies as st

from settled_reach_cli.editing import fixing
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project

PATH = "content/a.yaml"
HEAD = """\
# “Kept”, é 日本語 🙂

role: pilot
lines:
  - id: other
    text: 'It’s … — 🙂'   # as typed
    access:   [public]
    situation: [routine]

"""
FORMS = {
    "plain": str.encode,
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16-be crlf": lambda text: codecs.BOM_UTF16_BE + text.replace("\n", "\r\n").encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "no last newline": lambda text: text.removesuffix("\n").encode(),
}


def file_with(rows):
    if rows.startswith("{"):
        return f"{HEAD}  - {rows}\n"
    usual = {"text:": "text: Hello.", "access:": "access: [public]", "situation:": "situation: [routine]"}
    everything = [row for key, row in usual.items() if key not in rows] + rows.split("\n")
    return f"{HEAD}  - id: a\n" + "".join(f"    {row}\n" for row in everything)


def gate(inner):
    return f"prerequisites:\n  {inner}"


def fact_gate(level):
    return gate(f"facts: [{{fact_id: world.gate, min_confidence: {level}}}]")


def friend_gate(state):
    return gate(f"relationship: {{target: ada, state: {state}}}")


PROSE = ["Meet me at bay #4 tonight", "[sighs]", "{name}", "[sighs] Fine.", "*sighs* Fine.", "Listen: run"]
SAFE = [
    *((f"text: {words}", f'text: "{words}"') for words in [*PROSE, "!Hola amigo", "&then he left", "é: 日本語 🙂 “x”"]),
    ('text: "Fine," he said.', r'text: "\"Fine,\" he said."'),
    ("text: 'It's late'", 'text: "It\'s late"'),
    (
        "{id: a, text: Well, maybe, access: public, situation: routine}",
        '{id: a, text: "Well, maybe", access: public, situation: routine}',
    ),
    (
        "{id: a, access: public, situation: routine, text: Well, maybe}",
        '{id: a, access: public, situation: routine, text: "Well, maybe"}',
    ),
    ("mood: warm, content", "mood: [warm, content]"),
    ("mood: Warm, Content", "mood: [warm, content]"),
    ("access: [Peer]", "access: [peer]"),
    ("access: [“peer”]", "access: [peer]"),
    (friend_gate("person-of-interest"), friend_gate("person_of_interest")),
    (fact_gate("KnowsOf"), fact_gate("knows_of")),
    (fact_gate("understands"), fact_gate("knows_details")),
    (fact_gate("direct").replace("  facts", "\xa0\xa0facts"), fact_gate("direct")),
    *((gate(f"{level}: world.gate"), fact_gate(level)) for level in ("suspects", "knows_details", "direct")),
    (gate("knows: world.gate"), fact_gate("knows_of")),
    (gate("knows: World.Gate"), fact_gate("knows_of")),
    (gate("friend: ada"), friend_gate("friendly")),
    (gate("poi: ada"), friend_gate("person_of_interest")),
    ("access: [hostile]\n" + gate("hostile: ada"), "access: [hostile]\n" + friend_gate("hostile")),
    (gate("met: ada"), gate("entities: [{entity: ada}]")),
    (gate("has_seen: ada"), gate("entities: [{entity: ada, seen: true}]")),
    (gate("knows_npc: ada"), gate("entities: [{entity: ada, min_confidence: knows_of}]")),
    (gate("knows: world.gate\n  friend: ada"), fact_gate("knows_of") + friend_gate("friendly").partition(":")[2]),
    ("prerequisite:\n  knows: world.gate", fact_gate("knows_of")),
]
GUESSES = [
    ("text: Meet me at the bay  # check this", 'text: "Meet me at the bay  # check this"'),
    ("text: Go now. #4 is open", 'text: "Go now. #4 is open"'),
    ('text: "Never closed', 'text: "Never closed"'),
    ("mood: [wram]", "mood: [warm]"),
    (fact_gate("direct").replace("world.gate", "world.gatte"), fact_gate("direct")),
]


@pytest.fixture
def project(desk):
    desk.story(characters=HERO, npcs=[npc("ada")], facts=facts("gate"))
    return desk


@pytest.mark.parametrize("form", FORMS)
def test_a_safe_fix_changes_no_other_byte(project, form):
    def saved(rows, number):
        return FORMS[form](re.sub(r"id: (a|other)\b", rf"id: \1_{number}", file_with(rows)))

    files = [project.write(f"content/{number}.yaml", saved(typed, number)) for number, (typed, _) in enumerate(SAFE)]
    result = project.sr("lint", "--fix")
    assert [file.read_bytes() for file in files] == [saved(meant, number) for number, (_, meant) in enumerate(SAFE)]
    assert result.code == 0, result.out
    assert project.json("lint", "--fix")["fixed"] == []


@pytest.mark.parametrize(("typed", "meant"), GUESSES)
def test_a_guess_is_made_only_when_asked_for(project, typed, meant):
    project.write(PATH, file_with(typed).encode())
    assert "1 finding can be fixed by a guess" in project.sr("lint", "--fix").out
    assert project.read(PATH) == file_with(typed)
    assert "(a guess: check it)" in project.sr("lint", "--fix", "--unsafe-fixes").out
    assert project.read(PATH) == file_with(meant)


PIECES = [
    "Go",
    "now",
    " ",
    " ",
    "#4",
    ": ",
    ", ",
    ".",
    "[sighs]",
    "{x}",
    "*",
    "&",
    "!",
    "é🙂",
    "\\",
    "%",
    "@",
    "-",
    "?",
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*PIECES, '"', "'"]), min_size=1, max_size=7), st.sampled_from(list(FORMS)))
@example(["[sighs]", " ", "Go", " ", "#4"], "crlf")
def test_a_fix_keeps_the_words_typed_and_a_second_does_nothing(project, pieces, form):
    words = "".join(pieces).strip()
    before = FORMS[form](file_with(f"text: {words}"))
    file = project.write(PATH, before)
    project.sr("lint", "--fix")
    after = file.read_bytes()
    if after != before:
        text = load_project(read_folder(project.root)).line("a").text
        assert text == words or (words[0] == words[-1] == "'" and text == words[1:-1])
    project.sr("lint", "--fix")
    assert file.read_bytes() == after


def test_output_says_what_can_be_fixed_what_was_and_what_is_left(project):
    project.write(PATH, file_with("text: bay #4\naccess: [Peer]\nsituation: [nowhere_known]").encode())
    assert "2 findings can be fixed with `--fix`" in project.sr("lint").out
    result = project.sr("lint", "--fix")
    assert f"{PATH}:11: fixed[text-misread]" in result.out
    assert "Fixed 2 findings in 1 file." in result.out
    assert "nowhere_known" in result.out
    assert result.code == 1


def test_fixes_keep_to_the_paths_rules_and_comments_given(project):
    typed = file_with("text: bay #4\naccess: [Peer]")
    catalog = "facts:\n  - {id: world.b, description: B., typical_confidence: KnowsOf}\n"
    project.write(PATH, typed.encode())
    project.write("fact-catalog/world.yaml", catalog)
    project.sr("lint", "--fix", "content/story.yaml")
    assert (project.read(PATH), project.read("fact-catalog/world.yaml")) == (typed, catalog)
    for flags in (("--select", "text-misread"), ("--ignore", "schema")):
        project.write(PATH, typed.encode())
        project.sr("lint", "--fix", *flags)
        assert project.read(PATH) == typed.replace("bay #4", '"bay #4"')
    silenced = typed.replace("id: a\n", "id: a  # sr: ignore[text-misread]\n")
    project.write(PATH, silenced.encode())
    project.sr("lint", "--fix")
    assert project.read(PATH) == silenced.replace("Peer", "peer")


def test_a_value_with_an_anchor_is_reported_and_fixed_once(project):
    typed = (
        file_with("mood: &usual [Warm]") + "  - {id: b, text: B., access: public, situation: routine, mood: *usual}\n"
    )
    project.write(PATH, typed.encode())
    assert len(project.findings()) == 1
    assert project.sr("lint", "--fix").code == 0
    assert project.read(PATH) == typed.replace("Warm", "warm")


@pytest.mark.parametrize("form", ["plain", "bom", "crlf", "no last newline"])
def test_diff_writes_nothing_and_is_a_patch_that_does_what_fix_would(project, form):
    before = FORMS[form](file_with("access: [Peer]\ntext: Listen: 🙂"))
    file = project.write(PATH, before)
    result = project.sr("lint", "--diff")
    assert (result.code, file.read_bytes()) == (1, before)
    project.write("fix.patch", result.out.encode())
    project.git("init")
    project.git("apply", "fix.patch")
    assert file.read_bytes() == FORMS[form](file_with('access: [peer]\ntext: "Listen: 🙂"'))
    assert project.sr("lint", "--diff")[:2] == (0, "")


def test_json_carries_the_diff(project):
    project.write(PATH, file_with("access: [Peer]").encode())
    rows = project.json("lint", "--diff")["diff"].splitlines()
    assert [row for row in rows[2:] if row[0] in "+-"] == ["-    access: [Peer]", "+    access: [peer]"]


def test_a_file_that_is_not_unicode_is_left_alone(project):
    before = "- {id: a, text: Café., role: pilot, access: Peer, situation: routine}\n".encode("cp1252")
    file = project.write(PATH, before)
    result = project.sr("lint", "--fix")
    assert (result.code, file.read_bytes()) == (1, before)
    assert "can be fixed" not in result.out


def test_a_file_saved_meanwhile_is_not_overwritten(project, monkeypatch):
    project.write(PATH, file_with("access: [Peer]").encode())
    fix_all = fixing.fix_all

    def while_the_writer_saves(*arguments):
        project.edit(PATH, "Hello.", "Newer words.")
        return fix_all(*arguments)

    monkeypatch.setattr("settled_reach_cli.cli.commands.lint.fix_all", while_the_writer_saves)
    assert project.sr("lint", "--fix").code == 2
    assert "Newer words." in project.read(PATH)


@pytest.mark.parametrize(
    "flags", [["--unsafe-fixes"], ["--diff", "--format", "sarif"], ["--fix", "--write-baseline", "known.json"]]
)
def test_flags_that_make_no_sense_together_are_refused(project, flags):
    assert project.sr("lint", *flags).code == 2


def test_a_comment_beside_shorthand_stays_with_its_gate(desk):
    head = "- id: a\n  role: r\n  text: Hi.\n  access: public\n  situation: routine\n  prerequisites:\n"
    desk.write("content/a.yaml", head + "    knows: contraband.ring_exists  # why\n    friend: ada # pal\n")
    desk.sr("lint", "--fix")
    assert desk.read("content/a.yaml").splitlines()[-2:] == [
        "    facts: [{fact_id: contraband.ring_exists, min_confidence: knows_of}]  # why",
        "    relationship: {target: ada, state: friendly} # pal",
    ]
