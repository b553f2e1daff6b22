from helpers.project import line, npc
from lint.rules.stories import relationship


def test_fires_a_misspelt_target(rule):
    rule.fires(lines=[line("x", prerequisites=relationship("known", "npc:adda"))], says=["`npc:ada`"])


def test_quiet_an_alias_or_either_form_of_the_id(rule):
    rule.is_quiet(
        npcs=[npc("ada-li", aliases="al")], lines=[line(each, npc=each) for each in ("al", "ada-li", "npc:ada-li")]
    )


def test_fires_a_member_of_a_triangle(rule):
    rule.fires(triangles=[{"id": "t", "members": ["ada", "zed"]}], says=["`zed`"])
