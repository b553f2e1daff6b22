import pytest

from settled_reach_cli.engine.step import start
from settled_reach_cli.loading.loader import bundled_sample
from settled_reach_cli.scenarios.prompt import next_words
from settled_reach_cli.scenarios.steps import take


@pytest.mark.parametrize(
    ("typed", "offered", "not_offered"),
    [
        ("talk", "kael", "say"),
        ("talk sera say", "sera_alibi", "kael_guarded"),
        ("ask sera", "cargo", "ring"),
        ("ask sera", "work", "kael"),  # whom the detective has not heard of
        ("enter", "dock", "kael"),
        ("leave", "sera", "dock"),
        ("ask sera about", "voss", "lera"),
        ("event", "see_kael_in_b7", "find_the_ledger"),
        ("confront", None, "sera"),
        ("choose", None, "sera_option_the_lie"),
        ("go", "dock", "kael"),
        ("trigger", "find_evidence", "kael"),
        ("tell lera", "contraband.ring_exists", "knowledge.kael_exit_plan"),
        ("tell lera torek contraband.ring_exists", "overheard", "kael"),
        ("learn contraband.ring_exists", "knows_of", "none"),
        ("pressure worried_partner", "external", "gossip"),
        ("set", "phase", "line"),
        ("set phase", "night", "kael"),
        ("set situations alone", "arrival", "routine"),
        ("set npc_knows kael contraband.ring_exists", "none", "kael"),
        ("expect can_confront kael", "true", "kael"),
        ("set nonsense", None, "kael"),
    ],
)
def test_completion_offers_what_could_come_next(typed, offered, not_offered):
    state, _ = take(start(bundled_sample(), "detective"), {"talk": "sera"})
    words = next_words(state, typed.split())
    assert not_offered not in words
    assert offered is None or offered in words
