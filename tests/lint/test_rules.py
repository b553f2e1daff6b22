"""For each rule, cases that fire and look-alikes that must not. Rules met while reading are in tests/input."""

import pytest
from helpers.project import HERO, facts, grants, line, needs, npc, thought

TWO = [*HERO, {"id": "rival"}]
STATES = ("unknown", "known", "friendly", "person_of_interest", "hostile")
A = needs(a="suspects")


def stand(state, target="ada"):
    return {"relationship": {"target": target, "state": state}}


def flag(key, value="x"):
    return {"entity_attributes": {"entity": "ada", "key": key, "value": value}}


def hello(id, access, **more):
    return line(id, access=access, situation="greeting", **more)


def reply(id, **more):
    return line(id, **{"situation": "confrontation", **more})


def gives(id, level="knows_of", **more):
    return line(id, grants=grants(a=level), **more)


X_NEEDS_A = line("x", prerequisites=needs(a="knows_of"))
FOUR = [hello("g1", "public"), hello("g2", "peer"), hello("g3", "authority"), hello("g4", "insider", mood="frustrated")]
OPPOSITES = [*facts("a", contradicts="world.b"), *facts("b")]
LIE = line("x", lie=True, grants=grants(a="knows_of"))
SECRETIVE = [npc("ada", secrets="world.a")]

# The rule, the story beyond the defaults, and what the one finding must say; None if there must be none.
CASES = [
    (
        "impossible-gate",
        {"lines": [line("x", access="authority", trust="secret")]},
        "`access: [authority]`|`trust: secret`",
    ),
    ("impossible-gate", {"lines": [line("x", access=["authority", "insider"], trust="secret")]}, None),
    (
        "impossible-gate",
        {"lines": [line("x", access="insider", prerequisites=stand("person_of_interest"))]},
        "insider|person_of_interest",
    ),
    (
        "impossible-gate",
        {
            "npcs": [npc("ada"), npc("bo")],
            "lines": [line("x", access="insider", prerequisites=stand("person_of_interest"))],
        },
        None,
    ),
    ("impossible-gate", {"lines": [line("x", access="insider", situation="investigation")]}, "insider|investigation"),
    ("impossible-gate", {"lines": [line("x", access="insider", situation=["investigation", "social"])]}, None),
    ("impossible-gate", {"npcs": [npc("ada", locations="dock")], "lines": [line("x", location="bar")]}, "bar|dock"),
    ("impossible-gate", {"lines": [line("x", location="bar")]}, None),
    ("impossible-gate", {"npcs": SECRETIVE, "lines": [reply("x", outcome="deny")]}, "deny|medium"),
    ("impossible-gate", {"npcs": SECRETIVE, "lines": [line("x", outcome="deflect")]}, "confrontation"),
    ("impossible-gate", {"npcs": SECRETIVE, "lines": [reply("x", outcome="deflect")]}, None),
    ("impossible-gate", {"lines": [reply("x", outcome="deflect")]}, "no `secrets`"),
    (
        "impossible-gate",
        {"lines": [thought("x", prerequisites={"relationship": [stand(each)["relationship"] for each in STATES[:2]]})]},
        "both unknown and known",
    ),
    ("unobtainable-fact", {"lines": [gives("g", "suspects"), X_NEEDS_A]}, "highest grant|suspects, by g|external"),
    ("unobtainable-fact", {"lines": [gives("g"), X_NEEDS_A]}, None),
    ("unobtainable-fact", {"lines": [X_NEEDS_A]}, None),
    ("unobtainable-fact", {"facts": facts("a", external=True), "lines": [gives("g", "suspects"), X_NEEDS_A]}, None),
    ("unobtainable-fact", {"lines": [gives("x", prerequisites=A)]}, "cycle"),
    (
        "unobtainable-fact",
        {
            "lines": [
                gives("g", "suspects"),
                gives("h", "suspects", prerequisites=A),
                gives("x", "knows_details", prerequisites=needs(a="knows_of")),
            ]
        },
        "is suspects, by h|Raise that grant",
    ),
    ("unobtainable-fact", {"lines": [gives("g", "suspects"), gives("x", prerequisites=A)]}, None),
    (
        "unobtainable-fact",
        {"lines": [gives("g", access="authority", trust="secret"), X_NEEDS_A]},
        "only from g, which can never play",
    ),
    (
        "unobtainable-fact",
        {"characters": TWO, "lines": [gives("g", character="rival"), thought("x", prerequisites=A)]},
        "hero never gets",
    ),
    ("unobtainable-fact", {"characters": TWO, "lines": [gives("g", character="rival"), X_NEEDS_A]}, None),
    (
        "unobtainable-fact",
        {
            "characters": TWO,
            "lines": [
                gives("g", character="rival"),
                line("h", character="hero", grants=grants(b="knows_of")),
                line("x", prerequisites=needs(a="suspects", b="suspects")),
            ],
        },
        "the hero never reaches",
    ),
    (
        "unobtainable-fact",
        {"npcs": [npc("ada", knows={"world.a": "direct"})], "lines": [gives("g", "suspects"), X_NEEDS_A]},
        None,
    ),
    (
        "unobtainable-fact",
        {
            "npcs": [npc("ada", knows={"world.a": "direct"}, secrets="world.a")],
            "lines": [gives("g", "suspects"), X_NEEDS_A],
        },
        "highest grant",
    ),
    (
        "unobtainable-fact",
        {
            "npcs": [npc("ada", knows={"world.a": "direct"})],
            "lines": [gives("g"), line("x", prerequisites=needs(a="knows_details"))],
        },
        "highest grant",
    ),
    (
        "unobtainable-fact",
        {"npcs": SECRETIVE, "lines": [gives("g"), reply("x", outcome="deflect")]},
        "confronting Ada takes world.a at knows_details",
    ),
    (
        "unobtainable-fact",
        {"lines": [thought("top", priority=9), thought("g", grants=grants(a="knows_of")), X_NEEDS_A]},
        "can never play",
    ),
    ("unobtainable-fact", {"lines": [gives("g", "suspects"), gives("broken", access="pubic"), X_NEEDS_A]}, None),
    ("dormant-chain", {"lines": [gives("g", situation="greeting"), X_NEEDS_A]}, "the greeting g|skips greetings"),
    ("dormant-chain", {"lines": [gives("x", prerequisites=A), gives("g", situation="greeting")]}, "the greeting g"),
    ("dormant-chain", {"lines": [gives("g", situation="greeting"), gives("h"), X_NEEDS_A]}, None),
    ("dormant-greeting", {"lines": [hello("x", "public"), line("everyday")]}, "the player hears everyday"),
    ("dormant-greeting", {"lines": [hello("x", "peer")]}, "Ada known|nothing at all"),
    ("dormant-greeting", {"lines": [line("x", situation=["greeting", "routine"])]}, "skipped as routine too"),
    ("dormant-greeting", {"lines": [line("x", tags="greeting")]}, None),
    (
        "shadowed-line",
        {"lines": [thought("top", priority=6), thought("x", prerequisites=A)]},
        "top (priority 6)|`priority: 7`",
    ),
    ("shadowed-line", {"lines": [thought("top", priority=6, once=True), thought("x")]}, None),
    ("shadowed-line", {"lines": [thought("top", priority=6, prerequisites=A), thought("x")]}, None),
    (
        "shadowed-line",
        {"lines": [thought("top", priority=6, prerequisites=A), thought("x", prerequisites=needs(a="knows_of"))]},
        "top",
    ),
    (
        "shadowed-line",
        {"lines": [thought("top", priority=6, location="bar"), thought("about", priority=6, npc="ada"), thought("x")]},
        None,
    ),
    (
        "shadowed-line",
        {
            "characters": [{"id": "hero", "knows": {"world.a": "suspects"}}],
            "lines": [thought("top", priority=6, prerequisites=A), thought("x")],
        },
        "top",
    ),
    (
        "shadowed-line",
        {"lines": [*(thought(each, priority=6, prerequisites=stand(each)) for each in STATES), thought("x")]},
        "unknown (|hostile (",
    ),
    (
        "shadowed-line",
        {"lines": [*(thought(each, priority=6, prerequisites=stand(each)) for each in STATES[1:]), thought("x")]},
        None,
    ),
    (
        "shadowed-line",
        {
            "lines": [
                line("g", prerequisites=A, grants=grants(b="knows_of")),
                gives("h"),
                thought("top", priority=6, prerequisites=A),
                thought("x", prerequisites=needs(b="suspects")),
            ]
        },
        "top",
    ),
    (
        "shadowed-line",
        {
            "lines": [
                line("g", prerequisites=A, grants=grants(b="knows_of")),
                gives("h"),
                thought("top", priority=6, prerequisites=needs(a="knows_of")),
                thought("x", prerequisites=needs(b="suspects")),
            ]
        },
        None,
    ),
    (
        "shadowed-line",
        {"lines": [hello("close", "peer"), hello("x", "public", prerequisites=stand("known"))]},
        "close always pushes it out",
    ),
    ("shadowed-line", {"lines": [hello("close", "peer"), hello("x", "public")]}, None),
    (
        "tied-reveal",
        {"lines": [thought("early", prerequisites=A), thought("x", prerequisites=needs(a="knows_of"))]},
        "early|priority 5",
    ),
    (
        "tied-reveal",
        {"lines": [thought("early", prerequisites=A), thought("x", prerequisites=needs(b="knows_of"))]},
        None,
    ),
    ("tied-reveal", {"lines": [thought("early", prerequisites=A), thought("x", prerequisites=A)]}, None),
    (
        "tied-reveal",
        {"lines": [thought("early", location="bar"), thought("x", location="dock", prerequisites=A)]},
        None,
    ),
    ("silent-state", {"lines": [line("x", situation="social")]}, "in the morning or night"),
    ("silent-state", {"lines": [line("x", access="peer")]}, "when unknown, at any time"),
    (
        "silent-state",
        {"lines": [line("x", situation="greeting"), line("y", speaker="player"), line("z", situation="alone")]},
        "at any time",
    ),
    ("silent-state", {"lines": [line("x", prerequisites=A, location="bar")]}, None),
    ("silent-state", {"lines": [line("x", role="any")]}, None),
    ("silent-state", {"npcs": [npc("ada", tier=1)], "lines": [line("x")]}, "when hostile"),
    ("silent-state", {"lines": [line("x", access="pubic")]}, None),
    ("missing-greeting", {"npcs": [npc("ada", tier=1)], "lines": FOUR}, None),
    (
        "missing-greeting",
        {"npcs": [npc("ada", tier=1)], "lines": [*FOUR[:2], hello("g4", "peer", mood="suspicious")]},
        "authority|frustrated",
    ),
    ("missing-greeting", {"lines": [line("x")]}, None),
    ("missing-outcome", {"npcs": SECRETIVE, "lines": [line("x")]}, "with a secret|outcome: deflect"),
    ("missing-outcome", {"npcs": SECRETIVE, "lines": [reply("x")]}, None),
    ("missing-outcome", {"npcs": SECRETIVE, "lines": [gives("g")]}, None),
    (
        "missing-outcome",
        {"npcs": SECRETIVE, "characters": TWO, "lines": [reply("x", character="hero")]},
        "by the rival",
    ),
    ("missing-outcome", {"facts": OPPOSITES, "lines": [LIE, reply("y", access="insider")]}, "over a lie"),
    ("missing-outcome", {"facts": OPPOSITES, "lines": [LIE, reply("y", access="authority")]}, None),
    ("missing-outcome", {"triangles": [{"id": "t", "members": "ada"}], "lines": [line("x")]}, "triangle"),
    ("unrefuted-lie", {"lines": [LIE]}, "Nothing contradicts world.a"),
    ("unrefuted-lie", {"facts": OPPOSITES, "lines": [LIE]}, None),
    (
        "unrefuted-lie",
        {"facts": OPPOSITES, "lines": [LIE, line("y", prerequisites=needs(b="suspects"), grants=grants(b="knows_of"))]},
        "Only world.b",
    ),
    (
        "fact-wrong-character",
        {"facts": facts("a", characters="rival"), "characters": TWO, "lines": [thought("x", prerequisites=A)]},
        "for the hero|for the rival",
    ),
    ("fact-wrong-character", {"facts": facts("a", characters="rival"), "characters": TWO, "lines": [X_NEEDS_A]}, None),
    ("direct-gate", {"lines": [line("x", prerequisites=needs(a="direct"))]}, "a game minute"),
    (
        "direct-gate",
        {"facts": facts("a", typical_confidence="direct"), "lines": [line("x", prerequisites=needs(a="direct"))]},
        None,
    ),
    (
        "duplicate-text",
        {"lines": [line("y", text="Go on.\n", role="any"), line("x", text="go on.", npc="ada")]},
        "y has the same words",
    ),
    (
        "duplicate-text",
        {"npcs": [npc("ada"), npc("bo")], "lines": [line("y", text="Go.", npc="bo"), line("x", text="Go.", npc="ada")]},
        None,
    ),
    (
        "duplicate-text",
        {"lines": [line("y", text="Go.", location="bar"), line("x", text="Go.", location="dock")]},
        None,
    ),
    (
        "duplicate-text",
        {
            "lines": [
                thought("y", text="So.", prerequisites=A),
                thought("x", text="So.", prerequisites=needs(b="suspects")),
            ]
        },
        None,
    ),
    ("unknown-role", {"lines": [line("x", role="pilots"), line("y", role="pilots")]}, "`pilot`"),
    ("unknown-role", {"lines": [line("x", role="any")]}, None),
    ("unknown-npc", {"lines": [line("x", prerequisites=stand("known", "npc:adda"))]}, "`npc:ada`"),
    (
        "unknown-npc",
        {
            "npcs": [npc("ada-li", aliases="al")],
            "lines": [line(each, npc=each) for each in ("al", "ada-li", "npc:ada-li")],
        },
        None,
    ),
    ("unknown-npc", {"triangles": [{"id": "t", "members": ["ada", "zed"]}]}, "`zed`"),
    ("unknown-fact", {"lines": [line("x", grants=grants(aa="suspects"))]}, "`world.a`"),
    ("unknown-fact", {"characters": [{"id": "hero", "knows": {"world.z": "suspects"}}]}, "`world.z`"),
    ("unknown-fact", {"lines": [line("x", text="world.z", tags="world.z")]}, None),
    ("unknown-fact", {"lines": [line("x", prerequisites={"facts": {"fact_id": "progress.one"}})]}, None),
    ("reserved-fact", {"lines": [line("x", prerequisites={"facts": {"fact_id": "progress.one"}})]}, "progress flag"),
    ("reserved-fact", {"facts": facts("progress")}, None),
    ("fact-id-format", {"facts": [{"id": "behavioural.a", "description": "A."}]}, "`behavioral`"),
    ("fact-id-format", {"facts": [{"id": "world.LateFerry", "description": "A."}]}, "`world.late_ferry`"),
    ("fact-id-format", {"facts": facts("bay4_sealed")}, None),
    (
        "unknown-id",
        {"lines": [line("x", effects={"pressure": {"triangle": "t", "cause": "observed"}})]},
        "no triangle `t`",
    ),
    ("unknown-id", {"events": [{"id": "storm"}], "scenario": "s", "steps": [{"event": "strom"}]}, "`storm`"),
    ("unknown-id", {"events": [{"id": "storm"}], "scenario": "s", "steps": [{"event": "storm"}]}, None),
    ("unknown-attribute", {"lines": [line("x", prerequisites=flag("BehaviorFlags"))]}, "`behavior_flags`"),
    (
        "unknown-attribute",
        {"attributes": [{"key": "hat", "values": "cap"}], "lines": [line("x", prerequisites=flag("hat", "cup"))]},
        "`cap`",
    ),
    (
        "unknown-attribute",
        {"attributes": [{"key": "hat", "values": "cap"}], "lines": [line("x", prerequisites=flag("hat", "cap"))]},
        None,
    ),
    ("unknown-attribute", {"lines": [line("x", prerequisites=flag("favourite_hat"))]}, None),
    ("undeclared-value", {"lines": [line("x", prerequisites=flag("favourite_hat"))]}, "attributes:"),
    ("undeclared-value", {"lines": [line("x", mood="wistful"), line("y", mood="wistful")]}, "moods: [wistful]"),
    ("undeclared-value", {"lines": [line("x", mood="wram", topic="anything")]}, None),
    ("schema", {"lines": [line("x", mood="wram")]}, "`warm`"),
    ("schema", {"lines": [thought("x", trigger="Time-Idle")]}, "Write `time_idle`"),
    ("schema", {"lines": [thought("x", character="hreo")]}, "`hero`"),
    ("schema", {"lines": [line("x", mood="wistful")]}, None),
    ("unused-fact", {"lines": [X_NEEDS_A, line("y", grants=grants(b="suspects"))]}, "world.b"),
    (
        "unused-fact",
        {"npcs": SECRETIVE, "lines": [line("x", prerequisites={"npc_knows": {"npc": "ada", "fact_id": "world.b"}})]},
        None,
    ),
    ("unused-fact", {"facts": facts("a"), "lines": [LIE]}, None),
    ("unknown-fact", {"lines": [line("x", grants={"fact_id": "ferry"})]}, "new fact CATEGORY.ferry"),
    ("unknown-fact", {"facts": facts("A"), "lines": [X_NEEDS_A]}, None),
    ("silent-state", {"lines": [line("x", npc="ADA")]}, None),
    ("silent-state", {"lines": [line("x", role="pilots")]}, None),
    ("silent-state", {"lines": [line("x", role="cook")]}, "at any time"),
    ("unsourced-fact", {"lines": [gives("g")]}, "world.b"),
    ("unsourced-fact", {"lines": [X_NEEDS_A]}, None),
    ("unsourced-fact", {"characters": [{"id": "hero", "knows": {"world.b": "suspects"}}], "lines": [gives("g")]}, None),
    ("situation-not-derived", {"lines": [line("x", situation=["alone", "emergency"])]}, "alone or emergency"),
    ("situation-not-derived", {"lines": [line("x", situation=["arrival", "social"]), reply("y")]}, None),
]


@pytest.mark.parametrize(
    ("rule", "story", "says"), CASES, ids=[f"{each[0]}-{'fires' if each[2] else 'quiet'}" for each in CASES]
)
def test_rule(desk, rule, story, says):
    desk.story(**{"facts": facts("a", "b"), "npcs": [npc("ada")], "characters": HERO, **story})
    found = desk.findings(rule=rule)
    assert len(found) == (1 if says else 0), found
    for finding in found:
        assert finding["line_id"] in ("x", None)
        assert [words for words in says.split("|") if words not in f"{finding['message']} {finding['help']}"] == []


@pytest.mark.parametrize(
    ("more", "severity"),
    [({"access": "hostile", "trust": "real"}, "warning"), ({"access": "hostile", "trust": "secret"}, "error")],
)
def test_a_proof_that_rests_on_an_assumed_rule_is_only_a_warning(desk, more, severity):
    desk.story(npcs=[npc("ada")], characters=HERO, lines=[line("x", **more)])
    assert [each["severity"] for each in desk.findings(rule="impossible-gate")] == [severity]


@pytest.mark.parametrize(
    "twice",
    [{"lines": [line("x")]}, {"facts": facts("a")}, {"npcs": [npc("ada")]}, {"events": [{"id": "e"}]}],
    ids=lambda each: next(iter(each)),
)
def test_a_duplicate_id_is_reported_at_both_places(desk, twice):
    desk.write("content/one.yaml", twice)
    desk.write("content/two.yaml", twice)
    one, two = desk.findings(rule="duplicate-id")
    assert (one["path"], two["path"]) == ("content/one.yaml", "content/two.yaml")
    assert "content/two.yaml:4" in one["message"]
    assert "content/one.yaml:4" in two["message"]


def test_an_alias_cannot_name_two_npcs_but_a_line_and_an_event_may_share_an_id(desk):
    desk.story(npcs=[npc("ada"), npc("bo", aliases="ada")], lines=[line("x")], events=[{"id": "x"}])
    assert [each["message"].split()[0] for each in desk.findings(rule="duplicate-id")] == ["`ada`", "`ada`"]
