"""The forms that the game's design prints: the canonical ones load, and the older ones are named."""

import pytest
from helpers.yaml_snippets import Linted, with_keys

THOUGHT = '- id: pc-smuggler_m_s_001\n  character: smuggler\n  text: "Odd. Very odd."\n  trigger: observe_anomaly\n'
KEY = "{fact_id: world.key, min_confidence: knows_of}"
GATE = "{fact_id: world.gate, min_confidence: suspects}"
FRIEND = "{target: npc:kael, state: friendly}"


@pytest.mark.parametrize("only_slow", [False, True])
def test_the_canonical_monologue(only_slow):
    gates = """\
  prerequisites:
    relationship:        # how they stand
      target: npc:kael-davan
      state: person_of_interest   # one | of | five
    facts:               # every one of them
      - fact_id: world.key
        min_confidence: suspects
      - fact_id: world.gate
        min_confidence: knows_details
    entity_attributes:
      - entity: npc:kael-davan
        key: behavior_flags
        value: avoidance
  priority: 7
  # no more gates
  tags: [npc, kael, friend-arc]
"""
    linted = Linted(THOUGHT + gates, only_slow=only_slow)
    assert (linted.found, len(linted.project.lines[0].when.gates)) == ([], 4)


@pytest.mark.parametrize(
    "keys",
    [
        "access: [public]\n  mood: [content]  # or none",
        "access: [peer, insider]\n  mood: [warm, content]",
        "access: [authority]\n  mood: [focused]",
        "access: [peer, public, authority]\n  mood: [hostile, suspicious, frustrated]",
    ],
)
def test_the_canonical_greetings(keys):
    linted = Linted(
        f'# a greeting\n- id: g\n  role: pilot\n  text: "Hi."\n  situation: [greeting]\n  trust: surface\n  {keys}\n'
    )
    assert (linted.only.rule, linted.texts) == ("dormant-greeting", {"g": "Hi."})


def test_the_workshops_single_values_are_lists_of_one():
    source = (
        "- id: p\n  role: any\n  access: [peer]  # regulars\n  situation: social\n  topic: talk\n  text: "
        '"[pause] Well?"\n'
    )
    assert (Linted(source).found, Linted(source).project.lines[0].topics) == ([], ("talk",))


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        (
            "prerequisite:\n    knowledge:\n      - subject: x\n        level: suspects\n        topic: gate",
            "world.gate",
        ),
        ("prerequisite:\n    knowledge:\n      - {subject: x, flag: lost_key, level: understands}", "knows_details"),
        ("prerequisite:\n    knowledge:\n      - {subject: x, understanding: knows_details}", "knows_details"),
        ("prerequisite:\n    knowledge: [{subject: x}]\n    relationship:\n      trust_level: high", "fact_id: FACT"),
        ("prerequisite:\n    relationship:\n      flags: [wary]", "npc_knows"),
        ("knowledge:\n    - {subject: x, level: knows_of}", "min_confidence: knows_of"),
        ("response_branches:\n    - deny: [one, two]  # by temper\n    - confess: [three]", "`outcome: confess`"),
        ("phase: progress.act_two", "no phases"),
    ],
)
def test_a_workshop_form_has_no_other_finding_beside_it(typed, cure):
    # No role, an unknown situation and a misread text would each be findings of their own.
    linted = Linted(f"- id: w\n  situation: quiet_word\n  text: Bay #4\n  {typed}\n")
    assert (linted.places, linted.only.fix) == ([("legacy-syntax", 4, 3)], None)
    assert cure in linted.only.help


def test_the_workshops_list_of_knowledge():
    linted = Linted("knowledge:\n  - subject: x\n    flag: lost_key\n    level: knows_details\n    timestamp: 12\n")
    assert linted.places == [("legacy-syntax", 1, 1)]
    assert "world.key" in linted.only.help


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("knows: world.key  # why", f"prerequisites: {{facts: [{KEY}]}}  # why"),
        (
            "knows: world.key\nonce: true\nfriend: npc:kael",
            f"prerequisites: {{facts: [{KEY}], relationship: {FRIEND}}}\nonce: true",
        ),
        ("prerequisites: {suspects: world.gate, knows: world.key}", f"prerequisites: {{facts: [{GATE}, {KEY}]}}"),
        (
            "prerequisites:\n  friend: npc:kael\n  knows: [world.key]",
            f"prerequisites:\n  relationship: {FRIEND}\n  facts: [{KEY}]",
        ),
        (
            "prerequisites:\n  knows: world.key\n  knows: world.key # two",
            f"prerequisites:\n  facts: [{KEY}, {KEY}]\n  # two",
        ),
        (
            "prerequisites:\n- knows: world.key\n- friend: npc:kael",
            f"prerequisites:\n  facts: [{KEY}]\n  relationship: {FRIEND}",
        ),
        (
            f"prerequisites: {{facts: [{GATE}], knows: world.key, knows_of: world.key}}",
            f"prerequisites: {{facts: [{KEY}, {KEY}, {GATE}]}}",
        ),
        (
            f"friend: npc:kael\nprerequisites:\n  knows: world.key\n  facts: [{GATE}]",
            f"prerequisites:\n  relationship: {FRIEND}\n  facts: [{KEY}, {GATE}]",
        ),
        ("prerequisites: [{knows: world.key}]", f"prerequisites: {{facts: [{KEY}]}}"),
        ("prerequisites:\n  facts:\n    - knows: world.key", f"prerequisites:\n  facts:\n    - {KEY}"),
        (
            f"prerequisites:\n  facts:\n    - {GATE}\n  knows: world.key",
            f"prerequisites:\n  facts:\n    - {KEY}\n    - {GATE}",
        ),
        (f"prerequisites: {{facts: {GATE}, knows: world.key}}", f"prerequisites: {{facts: [{KEY}, {GATE}]}}"),
        (
            f"friend: npc:kael\nprerequisites:\n  facts: [{GATE}]",
            f"prerequisites:\n  relationship: {FRIEND}\n  facts: [{GATE}]",
        ),
        ("prerequisite:\n  knows: world.key", f"prerequisites:\n  facts: [{KEY}]"),
        (f"prerequisite: {{facts: [{KEY}]}}", f"prerequisites: {{facts: [{KEY}]}}"),
        (
            "grants: {fact_id: world.key, confidence: understands}",
            "grants: {fact_id: world.key, confidence: knows_details}",
        ),
    ],
)
def test_shorthand_is_written_in_full_by_a_safe_fix(short, full, newline):
    linted = Linted(with_keys(short).replace("\n", newline))
    assert (linted.only.rule, linted.only.fix.safe) == ("legacy-syntax", True)
    assert linted.fixed_text == with_keys(full).replace("\n", newline)
    assert linted.fixed().project.problems == ()


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("knows_details: world.key", "facts: [{fact_id: world.key, min_confidence: knows_details}]"),
        ("met: npc:kael", "entities: [{entity: npc:kael}]"),
        ("has_seen: npc:kael", "entities: [{entity: npc:kael, seen: true}]"),
        ("knows_npc: npc:kael", "entities: [{entity: npc:kael, min_confidence: knows_of}]"),
        ("poi: npc:kael", "relationship: {target: npc:kael, state: person_of_interest}"),
        ("hostile: npc:kael", "relationship: {target: npc:kael, state: hostile}"),
    ],
)
def test_each_shorthand(short, full):
    linted = Linted(f"{THOUGHT}  prerequisites:\n    {short}\n")
    assert (linted.places, linted.only.help) == ([("legacy-syntax", 6, 5)], f"Write `prerequisites: {{{full}}}`.")
    assert (linted.fixed_text, linted.fixed().found) == (f"{THOUGHT}  prerequisites:\n    {full}\n", [])


@pytest.mark.parametrize(
    "short",
    [
        "prerequisites:\n  - knows: world.key  # a comment\n  - met: kael",
        "knows: two words",
        "knows:",
        f"prerequisite: {{facts: [{KEY}]}}\nprerequisites: {{facts: [{GATE}]}}",
    ],
)
def test_no_fix_where_something_would_be_lost(short):
    linted = Linted(with_keys(short))
    assert (linted.only.rule, linted.only.fix) == ("legacy-syntax", None)


def test_a_fix_adds_no_last_newline():
    linted = Linted(f"{THOUGHT}  prerequisites:\n    knows: world.key\n    friend: npc:kael")
    assert linted.fixed_text == f"{THOUGHT}  prerequisites:\n    facts: [{KEY}]\n    relationship: {FRIEND}"
