import pytest
from helpers.project import facts, grants, line, needs, npc, thought


def ids(desk, command, *arguments):
    return [each["id"] for each in desk.json(command, *arguments)[command]]


def test_a_fact_comes_with_who_grants_and_needs_it(desk, story):
    story["npcs"] = [npc("ada", knows={"world.tip": "knows_details"}), npc("bo", secrets=["world.tip"])]
    desk.story(**story)
    [tip] = desk.json("facts", "TIP")["facts"]
    assert tip["granted_by"] == [
        {"kind": "character", "id": "rival", "level": "knows_of"},
        {"kind": "line", "id": "tip", "level": "knows_of"},
        {"kind": "npc", "id": "npc:ada", "level": "knows_of"},
    ]
    assert tip["needed_by"] == [{"kind": "line", "id": "lead", "level": "knows_of"}]
    assert tip["secret_of"] == ["npc:bo"]
    assert "world.tip" in "".join(desk.read(tip["path"]).splitlines()[tip["line"] - 1 :][:2])
    assert "at knows_of: the rival's start, tip and gossip from Ada" in desk.sr("facts", "tip").out


def test_every_word_must_match_and_a_miss_gets_the_nearest(desk, story):
    desk.story(**story)
    assert ids(desk, "facts", "about") == ["world.tip", "world.lead"]
    assert ids(desk, "facts", "about", "lead") == ["world.lead"]
    result = desk.sr("facts", "world.laed")
    assert (result.code, result.out) == (0, "0 of 2 facts.\n")
    assert "Did you mean `world.lead`?" in result.err


def test_facts_of_another_character_are_left_out(desk, story):
    story["facts"] += facts("theirs", characters=["rival"])
    desk.story(**story)
    assert "world.theirs" in ids(desk, "facts", "--character", "rival")
    assert ids(desk, "facts", "--character", "hero") == ["world.tip", "world.lead"]


def test_lines_come_in_the_order_that_they_open(desk, story):
    story["lines"].insert(0, line("never", prerequisites=needs(lead="knows_details")))
    desk.story(**story)
    found = desk.json("lines", "--character", "hero")["lines"]
    assert [(each["id"], each["stage"], each["verdict"]) for each in found] == [
        ("tip", 0, "reachable"),
        ("chat", 0, "reachable"),
        ("lead", 1, "reachable"),
        ("idea", 2, "reachable"),
        ("never", None, "dead"),
    ]
    assert {each["id"]: each["stage"] for each in desk.json("lines", "--character", "rival")["lines"]}["lead"] == 0
    assert "never  [dead]" in desk.sr("lines").out


def test_lines_are_filtered_by_tag_and_npc(desk, story):
    story["npcs"].append(npc("bo", role="cook"))
    story["lines"] += [line("soup", role="cook"), thought("about_bo", npc="bo")]
    desk.story(**story)
    assert ids(desk, "lines", "--tag", "arc") == ["tip", "lead", "idea"]
    assert ids(desk, "lines", "--tag", "arc", "--tag", "start") == ["tip"]
    assert ids(desk, "lines", "--npc", "bo") == ["soup", "about_bo"]


@pytest.mark.parametrize("typed", ["cafe", "CAFÉ", "it's", "[pause]"])
def test_a_search_forgives_case_accents_and_curly_quotes(desk, story, typed):
    story["lines"].append(line("wanted", text="[pause] It’s the café."))
    desk.story(**story)
    assert ids(desk, "lines", typed) == ["wanted"]
    assert "[pause] It’s the café." in desk.sr("lines", typed).out


@pytest.mark.parametrize(
    ("flag", "typed", "meant"), [("--tag", "strat", "start"), ("--npc", "adaa", "ada"), ("--character", "hreo", "hero")]
)
def test_an_unknown_name_gets_the_nearest(desk, story, flag, typed, meant):
    desk.story(**story)
    result = desk.sr("lines", flag, typed)
    assert result.code == 2
    assert f"`{meant}`" in result.err


def test_a_chain_deeper_than_the_stack_is_listed_in_order(desk):
    size = 1100
    links = [
        line(f"link{n}", grants=grants(**{f"f{n}": "knows_of"}))
        | ({"prerequisites": needs(**{f"f{n - 1}": "knows_of"})} if n else {})
        for n in range(size)
    ]
    desk.story(facts=facts(*(f"f{n}" for n in range(size))), npcs=[npc("ada")], lines=links[::-1])
    assert [each["stage"] for each in desk.json("lines")["lines"]] == list(range(size))


def test_with_no_grants_a_tighter_gate_comes_later(day_one):
    assert ids(day_one, "lines", "--npc", "ada", "--character", "detective", "--engine", "current") == [
        "ada_hello",
        "ada_drink",
        "ada_gated",
        "ada_deeper",
    ]
    [fact] = day_one.json("facts", "contraband.ring_exists", "--engine", "current")["facts"]
    assert (fact["path"], fact["from_game"], len(fact["needed_by"])) == (None, True, 2)


def test_a_confession_comes_after_the_lie_and_the_evidence(desk):
    catalog = facts("alibi", "lead", "badge", "truth")
    catalog[2]["contradicts"] = ["world.alibi"]
    evidence = {"id": "log", "source": "evidence", "characters": ["hero"], "prerequisites": needs(lead="knows_of")}
    desk.story(
        facts=catalog,
        npcs=[npc("ada", tolerance="low", secrets=["world.truth"]), npc("bo") | {"role": "cook"}],
        characters=[{"id": "hero"}, {"id": "rival"}],
        events=[evidence | {"grants": grants(badge="knows_of")}],
        lines=[
            line("confess", situation=["confrontation"], outcome="confess", grants=grants(truth="knows_details")),
            line("alibi", lie=True, grants=grants(alibi="knows_of")),
            line("hearsay", role="cook", grants=grants(badge="knows_of", lead="knows_of")),
            line("after", prerequisites=needs(truth="knows_of")),
        ],
    )

    def stages(character):
        return {each["id"]: each["stage"] for each in desk.json("lines", "--character", character)["lines"]}

    assert stages("hero") == {"alibi": 0, "hearsay": 0, "confess": 2, "after": 3}
    assert stages("rival") == {"alibi": 0, "hearsay": 0, "confess": None, "after": None}


def test_a_thought_comes_after_the_line_that_causes_it(desk):
    idea = thought("idea", trigger="fact_learned", prerequisites=needs(a="suspects"))
    desk.story(facts=facts("a"), npcs=[npc("ada")], lines=[idea, line("tip", grants=grants(a="suspects"))])
    assert [(each["id"], each["stage"]) for each in desk.json("lines")["lines"]] == [("tip", 0), ("idea", 1)]
