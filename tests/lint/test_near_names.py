import random

import pytest

from settled_reach_cli.lint.rule import nearest_to_each
from settled_reach_cli.model.wording import nearest


@pytest.mark.parametrize("cutoff", [60, 85])
def test_a_shortlist_loses_no_suggestion_and_adds_none(cutoff):
    dice = random.Random(cutoff)
    words = ["gate", "gates", "Shut", "world", "tide", "manifest", "x", "straße"]

    def name():
        return dice.choice("._._ ").join(dice.choices(words, k=dice.randint(1, 4)))

    found = []
    for _ in range(40):
        known, names = {name() for _ in range(8)}, [name() for _ in range(10)]
        best = nearest_to_each(names, known, cutoff)
        assert best == {each: "".join(nearest(each, known, cutoff=cutoff)) for each in names}
        found += best.values()
    assert any(found)
    assert not all(found)
