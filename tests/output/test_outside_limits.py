"""What Mermaid and SARIF viewers ask of sr's output."""

import pytest
from helpers.project import HERO, facts, grants, line, npc


@pytest.mark.parametrize(
    ("lines", "each", "stem", "said"),
    [(50, 10, "n", None), (167, 3, "n", "501 edges"), (300, 1, "n" * 150, "50,000")],
    ids=["at the limit", "edges", "characters"],
)
def test_a_graph_that_mermaid_would_refuse_has_a_note(desk, lines, each, stem, said):
    names = [f"f{number}" for number in range(each)]
    given = grants(**dict.fromkeys(names, "knows_of"))
    many = [line(f"{stem}{number}", grants=given) for number in range(lines)]
    desk.story(facts=facts(*names), npcs=[npc("ada")], characters=HERO, lines=many)
    result = desk.sr("graph", "--format", "mermaid")
    assert (result.code, result.out.count("-->")) == (0, lines * each)
    if said:
        assert all(word in " ".join(result.err.split()) for word in (said, "--to", "SVG"))
    else:
        assert "Mermaid" not in result.err


def test_a_writers_braces_are_no_placeholder_in_sarif(desk):
    desk.write("content/a.yaml", "- id: a\n  role: any\n  text: {0} and {name}\n")
    results = desk.sr("lint", "--format", "sarif").json["runs"][0]["results"]
    (text,) = (each["message"]["text"] for each in results if each["ruleId"] == "text-misread")
    assert '"{0} and {name}"' in text.format()
