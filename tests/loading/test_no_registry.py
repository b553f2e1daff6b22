"""Content in the game's own form: no registry, no catalog, no grants."""

import pytest
from helpers.project import line

KAEL = """
- id: kael_hello
  role: dock_worker
  location: dock
  text: "Back again?"
  access: [peer, insider]
  situation: [greeting]
  mood: [warm, content]
- id: kael_work
  role: dock_worker
  location: dock
  text: "Crates don't lift themselves."
  access: [public]
  situation: [routine]
- id: kael_worry
  role: dock_worker
  location: dock
  text: "Someone new is counting things."
  access: [insider]
  situation: [social]
  prerequisites:
    relationship: {target: npc:kael-davan, state: friendly}
    facts:
      - {fact_id: contraband.ring_exists, min_confidence: knows_details}
"""
OTHERS = """
- {id: renn_001, role: dock_worker, location: dock, text: "Move.", access: [public], situation: [routine]}
- {id: renn_002, role: dock_worker, location: dock, text: "Still in the way.", access: [peer], situation: [routine]}
- {id: bar_001, role: bar_owner, location: bar, text: "Drink?", access: [public], situation: [routine], tags: [lera]}
- id: pc-smuggler_m_s_001
  character: smuggler
  trigger: observe_anomaly
  text: "He keeps looking at the door."
  priority: 7
  prerequisites:
    facts: [{fact_id: investigation.kael_corridor_meeting, min_confidence: suspects}]
    entity_attributes: [{entity: npc:kael-davan, key: behavior_flags, value: lattice_checking}]
"""


@pytest.fixture
def day_one(desk):
    desk.write("content/dialogue/kael.yaml", KAEL)
    desk.write("content/misc.yaml", OTHERS)
    return desk


def test_lint_raises_no_false_alarm_and_says_what_it_assumed(day_one):
    answer = day_one.json("lint", "content/")
    assert [each["rule"] for each in answer["findings"]] == ["dormant-greeting"]
    notes = " ".join(answer["notes"])
    assert all(words in notes for words in ("bundled", "inferred", "missing-greeting", "unknown-npc"))


def test_lint_checks_facts_against_the_bundled_catalog(day_one):
    day_one.edit("content/dialogue/kael.yaml", "ring_exists", "ring_routing_known")
    assert len(day_one.findings(rule="unknown-fact")) == 1


def test_pools_are_checked_for_each_role_and_location(day_one):
    day_one.write(
        "content/more.yaml",
        '- {id: x, role: bar_owner, location: cellar, text: "Shh.", access: insider, situation: routine}',
    )
    [finding] = day_one.findings(rule="silent-state")
    assert finding["message"].startswith("bar_owner at cellar")


def test_a_gate_that_its_likely_speaker_cannot_pass_is_a_warning(day_one):
    day_one.edit("content/dialogue/kael.yaml", "state: friendly", "state: person_of_interest")
    [finding] = day_one.findings(rule="impossible-gate")
    assert (finding["severity"], finding["line_id"]) == ("warning", "kael_worry")


def test_simulate_finds_the_npc_and_marks_a_colleagues_lines(day_one):
    answer = day_one.json("simulate", "--npc", "kael", "--count", "3")
    state = answer["state"]
    assert (state["npc"], state["role"], state["location"], state["relationship"]) == (
        "npc:kael-davan",
        "dock_worker",
        "dock",
        "friendly",
    )
    assert {each["id"]: each.get("seems_to_be") for each in answer["candidates"]} == {
        "kael_work": None,
        "kael_worry": None,
        "renn_001": "npc:renn",
        "renn_002": "npc:renn",
    }
    assert "seems to be Renn's" in day_one.sr("simulate", "--npc", "kael").out


@pytest.mark.parametrize("name", ["lera", "bar_owner"])
def test_a_tag_or_a_role_can_name_an_npc(day_one, name):
    assert day_one.json("simulate", "--npc", name)["selected"] == "bar_001"


def test_a_friend_found_only_by_a_tag_is_still_a_friend(desk):
    desk.write("content/a.yaml", '- {id: a1, role: hand, text: "Hi.", access: insider, situation: routine, tags: kael}')
    answer = desk.json("simulate", "--npc", "kael")
    assert (answer["state"]["relationship"], answer["selected"]) == ("friendly", "a1")


@pytest.mark.parametrize(("slip", "meant"), [("kael-davn", "`kael`"), ("bar_onwer", "`bar_owner`")])
def test_a_misspelt_name_is_not_taken_for_a_new_person(day_one, slip, meant):
    result = day_one.sr("simulate", "--npc", slip)
    assert result.code == 2
    assert meant in result.err


def test_no_match_lists_the_roles(day_one):
    result = day_one.sr("simulate", "--npc", "voss")
    assert result.code == 2
    assert "dock_worker or bar_owner" in result.err


def test_the_graph_and_the_proofs_work(day_one):
    assert "pc-smuggler_m_s_001" in day_one.sr("graph", "--to", "investigation.kael_corridor_meeting").out
    verdicts = {each["line_id"]: each["verdict"] for each in day_one.json("why", "--all")["lines"]}
    assert verdicts.pop("kael_hello") == "dormant"
    assert set(verdicts.values()) == {"reachable"}


def test_adopting_keeps_the_answers_and_touches_no_file(day_one):
    day_one.write("sr.yaml", "# mine\n")
    before = {path: path.read_bytes() for path in day_one.root.rglob("*.yaml")}
    odds = day_one.json("simulate", "--npc", "kael")["candidates"]

    assert day_one.sr("init", "--adopt").code == 0

    assert {path: path.read_bytes() for path in before} == before
    after = day_one.json("simulate", "--npc", "kael")
    assert after["notes"] == []
    assert [each["id"] for each in after["candidates"]] == [each["id"] for each in odds]
    assert [each["rule"] for each in day_one.findings()] == ["dormant-greeting"]
    assert day_one.sr("init", "--adopt").code == 2


def test_the_adopted_catalog_names_no_character_whom_the_project_lacks(desk):
    desk.write("content/cast.yaml", "characters: [{id: detective}]")
    assert desk.sr("init", "--adopt").code == 0
    assert desk.findings() == []


def worker(id, **more):
    return line(id, role="dock_worker", **more)


def gated_on(name, state="friendly"):
    return {"relationship": {"target": name, "state": state}}


def test_a_line_that_is_only_about_someone_is_no_fault_before_or_after_adopting(desk):
    about = worker("d_2", access="insider", tags="voss", prerequisites=gated_on("npc:voss", "person_of_interest"))
    desk.write("content/dock.yaml", [worker("d_1"), about])
    assert desk.findings() == []
    desk.sr("init", "--adopt")
    assert desk.findings() == []


@pytest.mark.parametrize("name", ["kael", "Kael"])
def test_npcs_known_only_by_their_folders(desk, name):
    desk.write("content/kael/lines.yaml", [worker("d_1"), worker("d_2", access="insider")])
    desk.write("content/renn/lines.yaml", [worker("d_3")])
    marks = {each["id"]: each.get("seems_to_be") for each in desk.json("simulate", "--npc", name)["candidates"]}
    assert marks == {"d_1": None, "d_2": None, "d_3": "npc:renn"}
    desk.sr("init", "--adopt")
    assert desk.json("simulate", "--npc", "kael")["state"]["relationship"] == "friendly"


def test_a_reply_is_undecided_with_all_that_waits_on_it_and_tells_adopt_the_tolerance(desk):
    fact = {"fact_id": "contraband.drop_tonight"}
    reply = worker("kael_2", situation="confrontation", outcome="confess", grants=fact)
    desk.write("content/kael.yaml", [worker("kael_1"), reply, worker("kael_3", prerequisites={"facts": fact})])
    assert [each["verdict"] for each in desk.json("why", "--all")["lines"]] == ["reachable", "undecided", "undecided"]
    desk.sr("init", "--adopt")
    assert "tolerance: low" in desk.read("content/npcs.yaml")


@pytest.mark.parametrize(("other", "warned"), [("npc:kael-davn", ["kael_3"]), ("npc:kael-rourke", [])])
def test_two_people_with_one_first_name_are_never_guessed_between(desk, other, warned):
    names = ["npc:kael-davan", "npc:kael-davan", other]
    desk.write(
        "content/kael.yaml", [worker(f"kael_{n}", prerequisites=gated_on(each)) for n, each in enumerate(names, 1)]
    )
    assert [each["line_id"] for each in desk.findings(rule="npc-spelt-two-ways")] == warned
    result = desk.sr("simulate", "--npc", "kael")
    assert result.code == 2
    assert other in result.err
