"""The cases' claims, checked on states that are made again from the rows alone."""

import json
import os
import subprocess
from dataclasses import replace
from itertools import product

import jsonschema_rs
import pytest
from helpers.project import HERO, READS_ALL, REPOSITORY, SR, facts, line, needs, npc, thought
from helpers.random_stories import Author, playable
from rpds import HashTrieMap, HashTrieSet

from settled_reach_cli.engine import selection
from settled_reach_cli.engine.conditions import CONDITIONS, THOUGHT_CONDITIONS, TIERS, Cue, ThoughtMoment, moment
from settled_reach_cli.engine.state import TICKS_A_MINUTE, Entry, Mind, Standing, before_start
from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.config import SHIPPED
from settled_reach_cli.model.vocabulary import LEVELS, Phase, Relationship

SWEEP = int(os.environ.get("SR_FUZZ", "1"))  # benchmarks/conformance.py asks for more
SCHEMA = jsonschema_rs.Draft7Validator(json.loads((REPOSITORY / "schemas/case.schema.json").read_bytes()))


def cases_of(desk, *flags):
    result = desk.sr("build", "-o", "out", "--cases", "--unread", "strip", *flags)
    assert result.code == 0, result
    rows = [json.loads(row) for row in desk.read("out/cases.jsonl").splitlines()]
    assert all(map(SCHEMA.is_valid, rows))
    of_lines = [row for row in rows if row["kind"] != "automatic"]  # test_story_features.py has the others
    return before_start(load_project(read_folder(desk.root)), profile=SHIPPED), of_lines


def entries(levels):
    return HashTrieMap({name: Entry(LEVELS[level], 0, ()) for name, level in levels.items()})


def moment_of(first, row):
    people = row["entities"]
    minds = {who: Mind(entries(each.get("knows", {}))) for who, each in people.items()}
    minds["player"] = Mind(entries(row["facts"]), entries({who: each["confidence"] for who, each in people.items()}))
    standings = {
        who: Standing(
            Relationship(each["relationship"]),
            row.get("count", 0),
            row.get("mood"),
            each["attributes"],
            each.get("known_to_know", ()),
            each.get("seen", False),
        )
        for who, each in people.items()
    }
    state = first._replace(
        character=row["character"],
        location=row["location"],
        minds=minds,
        standings=standings,
        phase=Phase(row.get("phase", "night")),
        situations=frozenset(row.get("situations", ())),
        view={who for who, each in people.items() if each.get("in_view")},
        spent=HashTrieSet(row.get("spent", ())),
        played=dict.fromkeys(row.get("played", ()), 0)
        | {name: -minutes * TICKS_A_MINUTE for name, minutes in row.get("minutes", {}).items()},
        variables=row.get("variables", {}),
    )
    if row["kind"] == "monologue":
        return ThoughtMoment(state, Cue(row["trigger"], tuple(row.get("about", ()))))
    now = moment(state, state.project.npcs[row["npc"]], topics=row["topics"], outcome=row.get("outcome"))
    return now._replace(last=row.get("last"), is_reply=row.get("is_reply", False))


def weights(now):
    odds = selection.monologue_odds(*now) if isinstance(now, ThoughtMoment) else selection.dialogue_odds(now)
    return {each.id: weight for each, weight in odds.weighted}


def sole_stops(first, rows):
    """Each line's id, with each thing that alone stops it in some row."""
    found = set()
    for now in (moment_of(first, row) for row in rows):
        is_thought = isinstance(now, ThoughtMoment)
        for each in first.project.thoughts_on(now.cue.trigger) if is_thought else first.project.dialogue_of(now.npc):
            conditions = THOUGHT_CONDITIONS if is_thought else CONDITIONS
            stops = [one.name for one in conditions if not one.holds(each.when, now)]
            stops += [gate for gate in each.gates if not gate.holds(now.state)]
            stops += ["once"] * selection.is_spent(each, now.state)
            found.update((each.id, stop) for stop in stops if len(stops) == 1)
    return found


def candidates(rows):
    return {name for row in rows for name in (*row["expect"], *row.get("options", ()))}


@pytest.mark.parametrize("reads", ["all", "[]"])
def test_each_line_of_the_sample_plays_and_is_stopped_by_each_gate_alone(sample, reads):
    sample.reads(reads)
    first, rows = cases_of(sample, "--draft")  # stripped, it breaks its promises
    assert all(weights(moment_of(first, row)) == row["expect"] for row in rows)
    verdicts = sample.json("why", "--all", "--engine", "shipped")["lines"]
    live = {each["line_id"] for each in verdicts if each["verdict"] == "reachable"}
    assert len(live) > 100
    assert live <= candidates(rows)
    wanted = set()
    for each in map(first.project.line, live):
        when = each.when
        gates = [gate for gate in each.gates if not any(other.implies(gate) for other in each.gates if other != gate)]
        # Access and trust may be all that a gate on the speaker allows, and then neither can fail alone.
        speakers = {one.id for one in first.project.speakers_of(each)}
        stops = [gate for gate in gates if speakers.isdisjoint(gate.relationships)]
        is_free = (
            each.gates == each.needs
            and not (each.is_monologue or when.replies_to)
            and "investigation" not in when.situations
        )
        has = {
            "Place": when.location,
            "Audience": when.character,
            "Subject": when.trigger and when.npc,
            "Reply": when.outcome,
            "once": each.once,
            "Access": is_free and when.trust == "surface" and "hostile" not in when.access,
            "Trust": is_free and when.trust != "surface",
            "Situation": is_free and len(when.situations) == 1 and when.situations != ("routine",) and not when.outcome,
        }
        wanted.update((each.id, stop) for stop in (*stops, *filter(has.get, has)))
    assert wanted - sole_stops(first, rows) == set()


@pytest.mark.parametrize("seed", range(4 * SWEEP))
def test_every_line_that_a_search_can_play_is_a_candidate(desk, seed):
    story = Author(seed).story()
    desk.story(**story)
    desk.write("sr.yaml", READS_ALL + "rules: {impossible-gate: info, unobtainable-fact: info, unsourced-fact: info}\n")
    first, rows = cases_of(desk)
    assert set(playable(first.project.as_written, story, SHIPPED)) <= candidates(rows)


def misreadings(gate):
    """Each gate that differs from it by lacking one simple gate, or one branch."""
    for index, block in enumerate(gate.blocks):
        for at, inner in enumerate(block):
            for new in [(), *((each,) for each in misreadings(inner))]:
                changed = (*block[:at], *new, *block[at + 1 :])
                if gate.key == "unless":
                    yield replace(gate, block=changed)
                else:
                    yield replace(gate, branches=(*gate.blocks[:index], changed, *gate.blocks[index + 1 :]))
        if gate.key == "any_of":
            yield replace(gate, branches=(*gate.blocks[:index], *gate.blocks[index + 1 :]))


@pytest.mark.parametrize("make", [line, thought])
def test_a_game_that_passes_over_any_part_of_a_nested_gate_fails_some_case(desk, make):
    friend = {"relationship": {"target": "bo", "state": "friendly"}}
    gates = {
        "played": "first",
        "any_of": [needs(a="knows_of", b="suspects"), friend, {"played": "bell", "unless": needs(c="knows_of")}],
        "unless": [needs(d="knows_of") | {"played": "second"}, {"any_of": [needs(e="suspects"), {"played": "x"}]}],
    }
    desk.write("sr.yaml", READS_ALL)
    desk.story(
        facts=facts(*"abcde", external=True),
        npcs=[npc("ada"), npc("bo")],
        characters=HERO,
        events=[{"id": "bell"}],
        lines=[line("first"), line("second"), make("x", prerequisites=gates)],
    )
    first, rows = cases_of(desk)
    assert all(weights(moment_of(first, row)) == row["expect"] for row in rows)
    states = [moment_of(first, row).state for row in rows if row["kind"] == ("monologue", "dialogue")[make is line]]
    own = first.project.line("x").gates
    assert {("x", gate) for gate in own} <= sole_stops(first, rows)
    wrongs = [(gate, wrong) for gate in own for wrong in misreadings(gate)]
    assert len(wrongs) > 10
    for gate, wrong in wrongs:
        deciding = (state for state in states if all(each.holds(state) for each in own if each != gate))
        assert any(gate.holds(state) != wrong.holds(state) for state in deciding), wrong


def test_any_change_to_a_weight_or_a_tier_fails_some_case(desk, monkeypatch):
    tiers = sorted({tier for each in TIERS.values() for tier in each})
    lines = [line(tier, access=[tier], mood=["warm"], topic=["a", "b"]) for tier in tiers]
    desk.story(npcs=[npc("ada")], characters=HERO, lines=lines)
    first, rows = cases_of(desk)

    def agrees():
        return all(weights(moment_of(first, row)) == row["expect"] for row in rows)

    assert agrees()
    for name in ("MOOD_BONUS", "TOPIC_BONUS"):
        with monkeypatch.context() as patch:
            patch.setattr(selection, name, 1)
            assert not agrees()
    for relationship, tier in product(Relationship, tiers):
        with monkeypatch.context() as patch:
            patch.setitem(TIERS, relationship, tuple({tier} ^ {*TIERS[relationship]}))
            assert not agrees()


def test_a_pool_of_gated_lines_needs_no_more_rows_as_it_grows(desk):
    desk.write("sr.yaml", READS_ALL)
    counts = []
    for size in (10, 100):
        names = [f"f{number}" for number in range(size)]
        lines = [
            kind(f"{kind.__name__}_{name}", prerequisites=needs(**{name: "knows_of"}), once=True)
            for name, kind in product(names, (line, thought))
        ]
        desk.story(facts=facts(*names, external=True), npcs=[npc("ada")], characters=HERO, lines=lines)
        rows = cases_of(desk)[1]
        assert len(candidates(rows)) == 2 * size
        counts.append(len(rows))
    assert counts[0] == counts[1]


def test_the_same_source_gives_the_same_bytes(sample):
    for seed, flag in (("1", "--cases"), ("2", "--check")):
        subprocess.run([*SR, "build", "-o", "out", flag], env={**os.environ, "PYTHONHASHSEED": seed}, check=True)
