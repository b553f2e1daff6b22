from helpers.project import HERO, READS_ALL, facts, line, needs, npc


def write(desk, twins, unknown):
    lines = [line(f"twin{n}", text="Go.") for n in range(twins + 1)]
    lines += [line(f"gated{n}", text=f"No {n}.", prerequisites=needs(missing="suspects")) for n in range(unknown)]
    desk.write("sr.yaml", READS_ALL)
    desk.story(characters=HERO, npcs=[npc("ada")], facts=facts("gate"), lines=lines)


def test_rules_that_fire_by_the_hundred_show_ten_and_count_the_rest_errors_first(desk):
    write(desk, twins=120, unknown=100)
    result = desk.sr("lint")
    assert result.code == 1
    assert result.out.count(": warning[duplicate-text]") == result.out.count(": error[unknown-fact]") == 10
    assert result.out.index("error[unknown-fact]: 90 more") < result.out.index("warning[duplicate-text]: 110 more")
    assert "`sr lint --select duplicate-text`" in result.out
    assert desk.sr("lint", "--select", "duplicate-text").out.count(": warning[duplicate-text]") == 120
    assert len(desk.findings(rule="duplicate-text")) == 120


def test_fewer_than_a_hundred_are_all_shown(desk):
    write(desk, twins=99, unknown=0)
    assert desk.sr("lint").out.count(": warning[duplicate-text]") == 99
