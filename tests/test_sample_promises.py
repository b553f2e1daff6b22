"""The sample keeps its promises, and none of them is kept for want of a way to break it."""

import pytest

KAEL, SERA, LERA = (f"content/dialogue/{name}.yaml" for name in ("kael", "sera", "lera"))
EVENTS = "content/events.yaml"
ONCE = ("    prerequisites:\n", "    once: true\n    prerequisites:\n")


def closed_by(item):
    return "    prerequisites:\n", f"    prerequisites:\n      unless: {{played: [{item}]}}\n"


def without_gate(fact, level):
    return f"    prerequisites:\n      facts:\n        - {{fact_id: {fact}, min_confidence: {level}}}\n", ""


# For each promise: the file and the item to edit, the edit, and what the cause or its cure must name.
SLIPS = {
    "the_smuggler_can_see_kael_off": (KAEL, "kael_option_offer_help", ONCE, ["kael_option_offer_help"]),
    "the_detective_can_win_sera_back": (
        EVENTS,
        "count_the_scans",
        ("confidence: knows_details", "confidence: suspects"),
        ["sera_alibi"],
    ),
    "the_route_can_be_drawn": (
        EVENTS,
        "tail_renn",
        closed_by("tail_renn"),
        ["tail_renn", "investigation.renn_courier_role"],
    ),
    "naias_illness_can_be_learned": (
        EVENTS,
        "follow_kael",
        closed_by("follow_kael"),
        ["follow_kael", "investigation.kael_unknown_contact"],
    ),
    "naia_speaks_first": (
        KAEL,
        "kael_confides",
        without_gate("investigation.naia_lattice_condition", "knows_details"),
        ["kael_confides", "naia_tells_you"],
    ),
    "the_escape_stays_secret": (
        KAEL,
        "kael_goodbye",
        ("      played: [kael_confides]\n", ""),
        ["kael_goodbye", "kael_confides"],
    ),
    "lera_keeps_the_fare_quiet": (
        LERA,
        "lera_kael_secret",
        without_gate("investigation.kael_exit_attempt", "knows_of"),
        ["lera_kael_secret", "investigation.naia_lattice_condition"],
    ),
    "sera_confesses_first": (
        SERA,
        "sera_option_forgive",
        ("{played: [sera_confesses]}", "{played: [count_the_scans]}"),
        ["sera_hands_over", "sera_confesses"],
    ),
    "the_ledger_takes_legwork": (
        EVENTS,
        "find_the_ledger",
        ("min_confidence: knows_of", "min_confidence: suspects"),
        ["find_the_ledger", "investigation.manifest_discrepancy"],
    ),
    "kael_stops_lying": (
        KAEL,
        "kael_lone_errand",
        ("unless: {played: [kael_confides]}", "unless: {played: [kael_goodbye]}"),
        ["kael_lone_errand", "unless"],
    ),
    "kael_confides_once": (KAEL, "kael_confides", ("    once: true\n", ""), ["kael_confides", "once: true"]),
    "sera_stops_lying": (SERA, "sera_alibi", ("        - {played: [sera_confesses]}\n", ""), ["sera_alibi", "unless"]),
}


def test_every_promise_is_kept_and_has_a_slip_below(sample):
    result = sample.sr("prove", "--format", "json")
    proofs = result.json["promises"]
    assert (result.code, {each["verdict"] for each in proofs}) == (0, {"kept"})
    assert [each["note"] for each in proofs if each["note"]] == []
    assert {each["id"] for each in proofs} == set(SLIPS)


@pytest.mark.parametrize("promise", SLIPS)
def test_one_small_edit_breaks_it(sample, promise):
    path, item, (old, new), names = SLIPS[promise]
    head, start, rest = sample.read(path).partition(f"- id: {item}\n")
    assert old in rest.partition("- id: ")[0]
    sample.write(path, (head + start + rest.replace(old, new, 1)).encode())

    result = sample.sr("prove", promise, "--witness", "witnesses", "--format", "json")
    proofs = result.json["promises"]
    assert (result.code, result.json["errors"], {each["verdict"] for each in proofs}) == (1, [], {"broken"})
    for each in proofs:
        assert each["help"]
        assert [name for name in names if name not in f"{each['reason']} {each['help']}"] == [], each["reason"]
        assert len(each["witness"]["steps"]) <= 20
    assert [each["passed"] for each in sample.json("play", "witnesses")["scenarios"]] == [True] * len(proofs)
