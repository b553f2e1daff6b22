"""What why, lint, prove and coverage say of replies, variables, time, presence and priority."""

import pytest

TIMES = {"id": "times", "range": [0, 5]}
SLUICE = {"id": "sluice", "states": ["shut", "open", "jammed"]}
ADD = {"variables": {"variable": "times", "add": 1}}
OPEN = {"variables": {"variable": "sluice", "set": "open"}}
IS_SHUT = {"variables": {"variable": "sluice", "is": "shut"}}
NEVER = {"variables": {"variable": "sluice", "is": "jammed"}}


def line(id, **more):
    where = {} if "replies_to" in more else {"access": ["public"], "situation": ["routine"]}
    return {"id": id, "text": f"Words of {id}.", "npc": "ada", **where, **more}


def option(id, **more):
    return line(id, speaker="player", **more)


def times(**test):
    return {"variables": {"variable": "times", **test}}


def since(name, **ends):
    return {"since": {"played": name, **ends}}


def story(desk, *lines, there=None, variables=(TIMES, SLUICE), **more):
    ada = {"id": "npc:ada", "name": "Ada", "role": "pilot", **({"prerequisites": there} if there else {})}
    npcs = [ada, {"id": "npc:bo", "name": "Bo", "role": "cook"}]
    desk.story(npcs=npcs, characters=[{"id": "hero"}], variables=list(variables), lines=list(lines), **more)


def why(desk, *arguments):
    found = desk.json("why", *arguments)
    found = found["lines"][0] if "lines" in found else found
    return f"{found['verdict']}: {found['reason']} {found['help']}"


FLUSH = {"id": "flush", "automatic": True, "prerequisites": since("warn", at_least=20), "effects": OPEN}
LATE = {"id": "late", "prerequisites": since("warn", at_least=20)}

DEAD = {
    "option never chosen": (
        [option("ask", prerequisites=NEVER), line("it", replies_to="ask")],
        {},
        ["replies only to ask", "never be chosen", "No line or event changes sluice"],
    ),
    "line never said": (
        [line("said", prerequisites=NEVER), option("it", replies_to="said")],
        {},
        ["offered only just after said", "never be said"],
    ),
    "another's option": ([option("ask", npc="bo"), line("it", replies_to="ask")], {}, ["an encounter with Ada"]),
    "the option's effects": (
        [option("ask", effects=OPEN), line("it", replies_to="ask", prerequisites=IS_SHUT)],
        {},
        ["just after ask", "effects come first"],
    ),
    "priority": ([line("top", priority=7), line("it")], {}, ["so is top (priority 7)", "`priority: 7`"]),
    "priority, once the option has played": (
        [
            option("ask", effects=ADD),
            line("top", replies_to="ask", priority=6, prerequisites=times(at_least=1)),
            line("it", replies_to="ask"),
        ],
        {},
        ["top (priority 6)"],
    ),
    "a counter that falls short": (
        [line("count", once=True, effects=ADD), line("it", prerequisites=times(at_least=2))],
        {},
        ["count (adds 1, once)", "above 1"],
    ),
    "a state": (
        [line("turn", effects=OPEN), line("it", prerequisites=NEVER)],
        {},
        ["turn (sets open)", "only ever shut or open"],
    ),
    "an unless on a variable": ([line("it", prerequisites={"unless": IS_SHUT})], {}, ["No line or event changes"]),
    "a window": (
        [line("warn", once=True), line("it", prerequisites={"played": "late", **since("warn", under=10)})],
        {"events": [LATE]},
        ["window is always missed", "`under` of it"],
    ),
    "an empty window": (
        [line("warn"), line("it", prerequisites=since("warn", at_least=9, under=3))],
        {},
        ["never so"],
    ),
    "a cooldown": (
        [
            line("warn", once=True),
            line("count", cooldown=9, effects=ADD, prerequisites={"played": "warn"}),
            line("it", prerequisites={**times(at_least=2), **since("warn", under=5)}),
        ],
        {},
        ["cooldown of 9 minutes"],
    ),
    "never there": ([line("it")], {"there": NEVER}, ["Ada can never be there", "No line or event changes sluice"]),
    "gone by then": (
        [line("charge"), line("it", prerequisites={"played": "charge"})],
        {"there": {"unless": {"played": "charge"}}},
        ["Ada", "away"],
    ),
    "an automatic event": (
        [line("warn", once=True), line("it", prerequisites={"played": "late", "unless": {"played": "flush"}})],
        {"events": [FLUSH, LATE]},
        ["flush happens by itself"],
    ),
    "an unknown variable": (
        [line("it", prerequisites={"variables": {"variable": "time", "is": 1}})],
        {},
        ["the variable time, and there is none", "Did you mean"],
    ),
    "out of range": ([line("it", prerequisites=times(at_least=9))], {}, ["runs from 0 to 5"]),
    "a reply to nothing": ([option("ask"), line("it", replies_to="aks")], {}, ["the line aks, and there is none"]),
    "a source that always loses": (
        [line("top", priority=7), line("low"), line("it", priority=7, prerequisites={"played": "low"})],
        {},
        ["low never plays", "top (priority 7)", "To mend low, give it `priority: 7`"],
    ),
    "the wrong kind": ([line("said"), line("it", replies_to="said")], {}, ["replies only to an option"]),
}


@pytest.mark.parametrize("name", DEAD)
def test_why_names_what_kills_a_line(desk, name):
    lines, more, words = DEAD[name]
    story(desk, *lines, **more)
    said = why(desk, "it")
    assert said.startswith("dead") and all(each in said for each in words), said


def test_a_secret_that_only_its_confession_grants_is_a_cycle(desk):
    grant = {"fact_id": "world.a", "confidence": "knows_details"}
    reply = line("it", situation=["confrontation"], outcome="deflect", grants=grant)
    ada = {"id": "npc:ada", "name": "Ada", "role": "pilot", "secrets": ["world.a"]}
    desk.story(npcs=[ada], characters=[{"id": "hero"}], facts=[{"id": "world.a", "description": "A."}], lines=[reply])
    assert "only from it, which needs it first: a cycle. Break the cycle" in why(desk, "it")


def test_a_shadowed_line_is_one_finding_and_a_rival_that_pauses_is_none(desk):
    story(desk, line("top", priority=7), line("it"))
    assert [each["line_id"] for each in desk.findings(rule="shadowed-line")] == ["it"]
    assert not desk.findings(rule="impossible-gate")
    story(desk, line("top", priority=7, cooldown=5), line("it"))
    assert not desk.findings(rule="shadowed-line")


def test_a_reply_may_need_the_relationship_that_its_option_brings(desk):
    insult = option("insult", effects={"relationship": {"target": "ada", "state": "hostile"}})
    story(desk, insult, line("it", replies_to="insult", access=["hostile"]), line("any", replies_to="insult"))
    assert not desk.findings(rule="impossible-gate") and not desk.findings(rule="unobtainable-fact")
    assert why(desk, "it").startswith("reachable")


def test_a_value_out_of_range_that_may_still_hold_kills_nothing(desk):
    story(desk, line("it", prerequisites=times(at_most=9)))
    assert why(desk, "it").startswith("reachable")


def test_an_undecided_verdict_names_the_limit(desk):
    late = {"id": "late", "prerequisites": since("warn", at_least=3000)}
    window = {"played": "late", **since("warn", under=2000)}
    promises = [{"id": "p", "never": "it", "after": {"played": "warn"}}]
    story(desk, line("warn", once=True), line("it", prerequisites=window), events=[late], promises=promises)
    assert "undecided: It turns on the time since warn" in why(desk, "it")
    assert "1,500 minutes" in desk.json("prove")["promises"][0]["reason"]
    long = {"id": "times", "range": [0, 5000]}
    story(desk, line("count", once=True, effects=ADD), line("it", prerequisites=times(at_least=2)), variables=[long])
    assert "1,500 values" in why(desk, "it")


LOST = {
    "gone": ([line("charge"), line("it")], {"there": {"unless": {"played": "charge"}}}, ["Ada, who has gone"]),
    "a window": (
        [line("warn", once=True), line("it", prerequisites=since("warn", under=10))],
        {},
        ["window has closed"],
    ),
    "an automatic event": (
        [line("warn", once=True), line("it", prerequisites=IS_SHUT)],
        {"events": [FLUSH]},
        ["(which sets off flush)", "makes it open"],
    ),
    "one that waits at a place": (
        [line("it", prerequisites={"unless": {"played": "trap"}})],
        {"events": [{"id": "trap", "automatic": True, "location": "tank"}]},
        ["sets off trap, waiting at tank"],
    ),
    "a question asked once": (
        [line("said", once=True), option("it", replies_to="said")],
        {},
        ["just after said, which plays once"],
    ),
    "from the start": (
        [option("ask", effects=OPEN), line("it", replies_to="ask", prerequisites=IS_SHUT)],
        {},
        ["needs it, which can never play", "just after ask"],
    ),
    "a rival from then on": (
        [line("go"), line("top", priority=7, prerequisites={"played": "go"}), line("it")],
        {},
        ["it always loses", "top (priority 7)"],
    ),
}


@pytest.mark.parametrize("name", LOST)
def test_prove_names_what_loses_a_goal(desk, name):
    lines, more, words = LOST[name]
    story(desk, *lines, promises=[{"id": "p", "can_always": {"played": "it"}}], **more)
    (proof,) = desk.json("prove")["promises"]
    assert proof["verdict"] == "broken" and all(each in proof["reason"] for each in words), proof["reason"]


def test_a_promise_rests_on_an_external_variable(desk):
    promises = [{"id": "p", "can_always": {"played": "it"}}]
    story(desk, line("it", prerequisites=times(at_least=5)), promises=promises, variables=[TIMES | {"external": True}])
    assert desk.json("prove")["promises"][0]["rests_on"] == ["sets times to 5"]


def test_why_after_a_scenario(desk):
    steps = [{"talk": "ada", "say": "warn"}, {"choose": "ask"}, {"wait": 15}]
    lines = [line("warn", once=True), option("ask", once=True), line("reply", replies_to="ask")]
    lines += [line("soon", prerequisites=since("warn", under=10)), option("other"), line("next", replies_to="other")]
    story(desk, *lines)
    desk.write("run.yaml", {"scenario": "run", "steps": steps})
    assert "window has closed" in why(desk, "soon", "--after", "run.yaml")
    assert "ask plays once" in why(desk, "reply", "--after", "run.yaml")
    assert desk.json("why", "reply", "--after", "run.yaml")["played"][0]["gates"] == [
        {"gate": "replies_to: [ask]", "opened_by": 2}
    ]
    stops = desk.json("why", "next", "--after", "run.yaml")["stopped_now"]
    assert stops == ["needs an encounter with Ada"]


def cells(desk):
    grid = desk.json("coverage", "--npc", "ada")["grids"][0]
    return {(each["relationship"], each["phase"]): each for each in grid["cells"]}


def test_coverage_counts_neither_replies_nor_lines_that_lose(desk):
    reply = line("reply", replies_to="ask", access=["public"], situation=["routine"])
    story(desk, line("low"), line("night", priority=7, situation=["night_shift"]), option("ask"), reply)
    found = cells(desk)
    assert found["known", "morning"]["lines"] == ["low"]
    assert found["known", "night"]["lines"] == ["night"]


def test_an_npc_who_is_away_is_not_silent(desk):
    story(desk, line("it", access=["insider"]), there={"relationship": {"target": "ada", "state": "friendly"}})
    assert "silent" not in {each["mark"] for each in cells(desk).values()}
    story(desk, line("it"), there=NEVER)
    assert {each["mark"] for each in cells(desk).values()} == {"not_owed"}
    story(desk, line("it", access=["insider"]), there=IS_SHUT)
    assert cells(desk)["known", "night"]["mark"] == "silent"


def test_facts_and_lines_know_who_waits_for_a_fact(desk):
    find = {"id": "find", "grants": {"fact_id": "world.x"}}
    lines = [line("hello", npc="bo"), line("said"), option("it", replies_to="said")]
    facts = [{"id": "world.x", "description": "X."}]
    story(desk, *lines, there={"facts": {"fact_id": "world.x"}}, events=[find], facts=facts)
    assert desk.json("facts")["facts"][0]["needed_by"] == [{"kind": "presence", "id": "npc:ada", "level": "suspects"}]
    assert [(each["id"], each["stage"]) for each in desk.json("lines")["lines"]] == [
        ("hello", 0),
        ("said", 1),
        ("it", 2),
    ]


def test_a_promise_that_a_reply_never_follows_its_option_is_not_cured_by_killing_the_reply(desk):
    promises = [{"id": "odd", "never": "answer", "after": {"played": "ask"}}]
    story(desk, option("ask"), line("answer", replies_to="ask"), promises=promises)
    (proof,) = desk.json("prove", "odd")["promises"]
    assert "answer replies to ask" in proof["reason"] and "unless" not in proof["help"]
