"""Two lines that the engine plays in different states never have the same sentence."""

import random
from collections import defaultdict
from dataclasses import replace
from itertools import combinations, product

import pytest
from helpers.project import GAME, as_bytes, line, npc, thought
from rpds import HashTrieMap, HashTrieSet

from settled_reach_cli.analysis.plain_words import conditions
from settled_reach_cli.engine import selection
from settled_reach_cli.engine.conditions import Cue, moment
from settled_reach_cli.engine.state import TICKS_A_MINUTE, Entry, Mind, Standing, before_start
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.blocks import KINDS
from settled_reach_cli.model.content import LINE_FIELDS
from settled_reach_cli.model.vocabulary import FLAGGED, Level, Phase, Relationship
from settled_reach_cli.model.wording import as_text

# The story is awkward on purpose: its things have the same words, or none.
NPCS = ["npc:ada", "npc:twin", "npc:bo"]
FACTS = {"world.a": "Same.", "world.b": "Same.", "world.c": " ", "world.d": "world.c"}
TEXTS = {"a": "Same.", "b": "Same.", "c": "Long " * 20 + "one.", "d": "Long " * 20 + "two."}
SAID, CHOSEN = [f"said_{each}" for each in TEXTS], [f"chosen_{each}" for each in TEXTS]
NAMES = ["a_b", "a b", "a", "b", "a_or_b"]
LEVELS = [str(level) for level in Level if level]
TRIGGERS = ["time_idle", "observe_npc", "a_b"]
OUTCOMES = ["confess", "deflect", "deny"]
SITUATIONS = ["routine", "greeting", "confrontation", "social", "bar_evening", "investigation", "a", "b", "a_or_b"]
STORY = {
    "facts": [{"id": name, "description": words} for name, words in FACTS.items()],
    "npcs": [
        npc("ada"),
        npc("twin") | {"name": "Ada"},
        npc("bo", role="cook", prerequisites={"unless": {"played": ["said_a"]}}),
    ],
    "characters": [{"id": "hero"}, {"id": "rival"}],
    "events": [{"id": "bell", "description": "Same."}],
    "variables": [{"id": "count", "range": [0, 3]}, {"id": "way", "states": ["a", "b", "a_or_b"]}],
}
RIVALS = [
    *(line(f"said_{name}", text=text, role="any") for name, text in TEXTS.items()),
    *(line(f"chosen_{name}", text=text, role="any", speaker="player") for name, text in TEXTS.items()),
    line("hello", role="any", situation=["greeting"], access=["peer"], prerequisites={"played": ["bell"]}),
    thought("musing"),
]


def one_or_two(values):
    return [list(each) for count in (1, 2) for each in combinations(values, count)]


def entries(key, /, **choices):
    return [{key: [dict(zip(choices, each, strict=True))]} for each in product(*choices.values())]


def blocks():
    simple = [
        *({"relationship": {"target": who, "state": str(state)}} for who in NPCS for state in Relationship),
        *entries("facts", fact_id=FACTS, min_confidence=LEVELS),
        *entries("entity_attributes", entity=NPCS[:2], key=["a_b", FLAGGED], value=NAMES[:2]),
        *entries("entities", entity=NPCS[:2], min_confidence=LEVELS),
        *entries("entities", entity=NPCS[:2], seen=[True]),
        *entries("npc_knows", npc=NPCS[:2], fact_id=list(FACTS)[:2], min_confidence=LEVELS[:2]),
        *entries("knows_that", npc=NPCS[:2], fact_id=list(FACTS)[:2]),
        *({"played": [name]} for name in [*SAID, "bell"]),
        {"played": [*SAID, *CHOSEN]},
        {"played": [*SAID, *CHOSEN[:-1], "bell"]},
        *(
            x
            for end in ("at_least", "at_most", "is")
            for x in entries("variables", variable=["count"], **{end: [1, 2]})
        ),
        *entries("variables", variable=["way"], **{"is": one_or_two(["a", "b", "a_or_b"])}),
        *(x for end in ("at_least", "under") for x in entries("since", played=SAID[:2], **{end: [2, 4]})),
    ]
    a, b, c = (
        {"played": ["said_b"]},
        {"facts": [{"fact_id": "world.a"}]},
        {"entities": [{"entity": "bo", "seen": True}]},
    )
    nested = [a | b, {"any_of": [a | b, c]}, {"any_of": [a, b | c]}, a | {"any_of": [b, c]}, {"any_of": [a, b, c]}]
    nested += [{"unless": a} | b, {"unless": [a, b]}, {"any_of": [{"unless": a}, b]}, {"any_of": [a, b]}]
    return [*simple, *nested, *({"unless": x} for x in simple[::3] + nested), *({"any_of": [x, c]} for x in nested)]


VALUES = {
    "npc": NPCS,
    "role": ["pilot", "cook", "any"],
    "character": ["hero", "rival"],
    "location": ["a_b", "a", "b"],
    "trigger": TRIGGERS,
    "trust": ["surface", "real", "secret"],
    "outcome": OUTCOMES,
    "speaker": ["player", "npc"],
    "access": one_or_two(["public", "peer", "insider", "authority", "hostile"]),
    "situation": one_or_two(SITUATIONS),
    "prerequisites": blocks(),
    "priority": [4, 5, 6],
    "once": [True, False],
    "cooldown": [2, 4],
    "replies_to": [[each] for each in SAID + CHOSEN] + [SAID, SAID[:-1], CHOSEN, CHOSEN[:-1]],
}
NEVER_DECIDE = {"mood", "topic", "weight", "tags", "notes", "lie", "grants", "effects", "ending"}
BASES = [
    line("x"),
    line("x", npc="npc:ada", situation=["greeting"]),
    line("x", situation=["confrontation"], outcome="deny"),
    line("x", npc="npc:ada", speaker="player"),
    line("x", replies_to=["chosen_a"]),
    line("x", replies_to=["chosen_a"], outcome="deny"),
    line("x", speaker="player", replies_to=["said_b"]),
    thought("x"),
]


@pytest.fixture(scope="module")
def variants():
    """Each base with one key changed: the key, and a project that has the line as `x`. Refused ones are left out."""
    changed = [
        (number, key, base | {key: value})
        for number, base in enumerate(BASES)
        for key, values in VALUES.items()
        for value in (values if key != "prerequisites" or number in (0, 3) else values[::7])
    ]
    lines = [*RIVALS, *(item | {"id": f"v{index}", "text": f"V{index}."} for index, (*_, item) in enumerate(changed))]
    whole = load_project({"sr.yaml": as_bytes({"game": GAME}), "content/a.yaml": as_bytes(STORY | {"lines": lines})})
    rivals = [whole.line(each["id"]) for each in RIVALS]
    return [
        ((number, key), replace(whole, lines=(*rivals, found._replace(id="x"))))
        for index, (number, key, _) in enumerate(changed)
        if (found := whole.lines_by_id.get(f"v{index}"))
    ]


@pytest.fixture(scope="module")
def occasions(variants):
    rng = random.Random(23)
    pick, start = rng.choice, before_start(variants[0][1])

    def some(values, chance=0.5):
        return frozenset(each for each in values if rng.random() < chance)

    def known(names):
        return HashTrieMap({name: Entry(level, 0, ()) for name in names if (level := pick(list(Level)))})

    def standing():
        noted = {key: some(NAMES) for key in ("a_b", FLAGGED)}
        shared = dict.fromkeys(some(FACTS), Level.KNOWS_OF)
        return Standing(pick(list(Relationship)), pick([0, 1, 3]), "content", noted, shared, pick([True, False]))

    def occasion():
        played = sorted(some([*SAID, *CHOSEN, "bell", "x"], pick([0.3, 0.9])))
        state = start._replace(
            profile=start.profile._replace(greeting=rng.random() < 0.8, greeting_first=True),
            character=pick(["hero", "rival"]),
            minds=HashTrieMap({who: Mind(known(FACTS), known(NPCS)) for who in ["player", *NPCS]}),
            standings=HashTrieMap({who: standing() for who in NPCS}),
            phase=pick(list(Phase)),
            location=pick(VALUES["location"]),
            situations=some(["a", "b", "a_or_b"], 0.3),
            view=some(NPCS),
            spent=HashTrieSet(some(["x"])),
            played=HashTrieMap({name: -pick([1, 3, 5]) * TICKS_A_MINUTE for name in played}),
            variables=HashTrieMap({"count": pick(range(4)), "way": pick(["a", "b", "a_or_b"])}),
        )
        last = pick([None, None, pick(SAID), pick(CHOSEN), "chosen_a"])
        now = moment(
            state,
            state.project.npcs[pick(NPCS)],
            opening=pick([True, False]),
            confronting=rng.random() < 0.2,
            outcome=pick([None, None, pick(OUTCOMES)]),
            last=last,
        )
        return now._replace(is_reply=last in CHOSEN), Cue(pick(TRIGGERS), tuple(sorted(some(NPCS))))

    return [occasion() for _ in range(1500)]


def plays(project, now, cue):
    """Return whether `x` may be said, is offered, and may be thought."""
    now = now._replace(state=now.state._replace(project=project))
    found = selection.dialogue_odds(now).lines, selection.options(now), selection.monologue_odds(now.state, cue).lines
    return [any(each.id == "x" for each in lines) for lines in found]


def differ(one, other, occasions):
    return any(plays(one, *each) != plays(other, *each) for each in occasions)


def test_lines_that_play_in_different_states_have_different_sentences(variants, occasions):
    alike = defaultdict(dict)
    for _, project in variants:
        x = project.line("x")
        alike[as_text(conditions(project, x))][(*x.when, x._replace(when=None, origin=None, text=""))] = project
    for sentence, group in alike.items():
        first, *others = group.values()
        for each in occasions if others else ():
            expected = plays(first, *each)
            for other in others:
                assert plays(other, *each) == expected, (sentence, first.line("x"), other.line("x"))


def test_the_states_tell_lines_apart_by_every_key_and_kind_of_gate(variants, occasions):
    assert VALUES.keys() | NEVER_DECIDE == LINE_FIELDS.keys()
    groups = defaultdict(list)
    for (number, key), project in variants:
        for name in {key, *map(type, project.line("x").gates)}:
            groups[name, number].append(project)
    for wanted in (*VALUES, *KINDS):
        pairs = ((group[0], other) for (name, _), group in groups.items() if name == wanted for other in group[:0:-1])
        assert any(differ(*pair, occasions) for pair in pairs), wanted
