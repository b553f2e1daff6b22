"""Seeded properties of the code that reads source text. SR_FUZZ=N runs each N times as long."""

import json
import os
import re
from itertools import pairwise

from helpers.yaml_snippets import CATALOG, PATH, item, with_text
from hypothesis import example, given, settings
from hypothesis import strategies as st

from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.loading.positions import span_of
from settled_reach_cli.loading.read.file import read_file
from settled_reach_cli.model.config import Config

THOUGHT = "character: smuggler\nlines:\n  - id: t0\n    text: Hm.\n    trigger: time_idle\n"
SCALE = int(os.environ.get("SR_FUZZ", "1"))
SIGNS = [*"#:,[]{}*&!|>?-'\"%@`\\.~", " #", ": ", ", ", " - ", "...", "“", "”", "’", "…", "—", "\xa0", "\u2028", "\x85"]
WORDS = ["bay", "4", "No", "null", "true", "1.10", "sighs", "é", "日本語", "😀", " ", " ", " "]
pieces = st.sampled_from(SIGNS + WORDS) | st.sampled_from(WORDS) | st.characters(categories=("L", "N", "P", "S"))
prose = st.lists(pieces, min_size=1, max_size=9).map(lambda parts: "".join(parts).strip(" ")).filter(str.strip)
newlines = st.sampled_from(["\n", "\r\n"])

LAYOUTS = {
    "block": with_text("WORDS"),
    "wrapped": with_text("So\n  WORDS"),
    "wrapping": with_text("WORDS\n  then"),
    "bare": "- id: a\n  role: pilot\n  access: public\n  situation: routine\n  text: WORDS",
    "flow": "role: pilot\nlines:\n  - {id: a, text: WORDS, access: [public], situation: [routine]}\n",
    "last in flow": "role: pilot\nlines:\n  - {id: a, access: [public], situation: [routine], text: WORDS}\n",
}
MEANT = {"wrapped": "So {}", "wrapping": "{} then"}


def read(text, only_slow=False):
    return read_file(PATH, text.encode(), Config(), only_slow)


def first_line(reading):
    document = reading.documents[0]
    return (document if isinstance(document, list) else document["lines"])[0]


def applied(text, fix):
    for start, end, new in sorted(fix.edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


@settings(max_examples=500 * SCALE)
@given(prose, st.sampled_from(list(LAYOUTS)), newlines)
def test_prose_is_read_as_typed_or_reported_and_a_safe_fix_keeps_every_word(words, layout, newline):
    before, after = LAYOUTS[layout].replace("\n", newline).split("WORDS")
    source, meant = before + words + after, MEANT.get(layout, "{}").format(words)
    reading = read(source)
    if not reading.problems:
        is_yaml_of_its_own = re.match(r"""(?:&[\w-]+ +|!! *\w+ )?["']|[|>]""", words) or re.search(
            r"(?:^|[ }])#", words
        )
        assert is_yaml_of_its_own or first_line(reading)["text"] in (meant, meant.removesuffix(",").rstrip(" "))
    for problem in reading.problems:
        if problem.rule == "text-misread" and problem.fix and problem.fix.safe:
            mended = applied(source, problem.fix)
            again = read(mended)
            assert again.problems == []
            assert first_line(again)["text"] in (meant, *([meant[1:-1]] if meant[0] == meant[-1] == "'" else ()))
            assert mended.startswith(before.removesuffix(f"So{newline}      "))
            assert mended.endswith(after.removeprefix(f"{newline}      then"))


@settings(max_examples=300 * SCALE)
@given(prose)
def test_bad_prose_is_one_finding_and_costs_no_other_line(words):
    source = with_text(words)
    reading = read(source)
    assert len(reading.problems) <= 1
    assert reading.documents[0]["lines"][-1]["text"] == "Bye."
    if reading.problems and reading.problems[0].fix:
        assert read(applied(source, reading.problems[0].fix)).problems == []


values = prose | prose.map(json.dumps) | prose.map(lambda words: json.dumps(words, ensure_ascii=False))
values |= prose.map(lambda words: "'" + words.replace("'", "''") + "'")
values |= st.builds("{}\n  {}\n\n  {}".format, st.sampled_from(["|", ">", ">-", "|+", "So", '"So']), prose, prose)
numbers = st.sampled_from(
    ["7", "-1", "+3", "010", "0x1F", "0o7", "0b1", "1_000", "5.0", "5.", "1e2", ".inf", ".nan", "'7'"]
)
more_keys = st.one_of(
    values.map("notes: {}".format),
    values.map("tags: [{}]".format),
    values.map("location: {}".format),
    numbers.map("priority: {}".format),
    st.sampled_from(["true", "True", "TRUE", "tRue", "yes", "1", "~", ""]).map("once: {}".format),
    st.sampled_from(["npc: npc:kael", "tags: [npc:kael, a?b]", "# note", "  # note", "grants: {fact_id: world.key}"]),
)
thoughts = st.builds(
    lambda text, more: "\n".join([f"text: {text}", "trigger: time_idle", *more]),
    values,
    st.lists(more_keys, max_size=2),
)


@st.composite
def files(draw):
    body = "".join(
        item(f"t{number}", each) for number, each in enumerate(draw(st.lists(thoughts, min_size=1, max_size=2)))
    )
    head = draw(st.sampled_from(["", "---\n", "# top\n\n---\n"])) + "character: smuggler\nlines:\n"
    return (head + body).removesuffix(draw(st.sampled_from(["", "\n"]))).replace("\n", draw(newlines))


@settings(max_examples=250 * SCALE)
@given(files())
@example(THOUGHT + "    tags: [|\n      , x]\n")
@example(THOUGHT + "    tags: [a,\n      >-\n      b]\n")
@example(THOUGHT + "    prerequisites: {played: [t0], knows: |\n      b}\n")
def test_the_fast_and_the_slow_path_agree(source):
    fast, slow = read(source), read(source, only_slow=True)
    assert fast.problems == slow.problems
    assert fast.documents == slow.documents
    assert (fast.unread, fast.broken, fast.file.names) == (slow.unread, slow.broken, slow.file.names)


SEEDS = [
    with_text("Hi there."),
    CATALOG,
    "base: &base\n  access: [peer]\n  situation: routine\nnpc: kael\nlines:\n  - <<: *base\n    id: a\n    "
    "text: >\n      Hi\n"
    "    prerequisites:\n      knows: world.key\n      facts:\n        - fact_id: world.gate\n---\n- {id: b, "
    "text: x, trigger: y}\n",
    "npcs:\n- id: npc:kael\n  name: K\n  role: pilot\n  tier: 1\n  knows: {world.key: "
    "direct}\ncharacters:\n- id: hero\n"
    "events:\n- {id: e, grants: [{fact_id: world.key}]}\ntriangles:\n- id: t\n  members: "
    "[kael]\nattributes:\n- key: k\n",
    "scenario: s\nengine: {greeting: true}\nsteps:\n  - talk: kael\n    say: a\n  - set: {attributes: {kael: "
    "{role: [x]}}}\n  - wait: 2\n",
    "engine: current\nexclude: ['*.old.yaml']\nrules:\n  schema: off\ndefaults:\n  '**': {role: x}\nlimits: "
    "{depth: 9}\n"
    "extra_keys: [key, id, priority]\npaths: {content: content}\nassumed: {stress: 2}\nvocabulary:\n  "
    "moods:\n    - glum\n",
]
SCRAPS = [
    *SIGNS,
    *"\n\n\r\t \x00\ufeff\u200b",
    "  ",
    "\n- ",
    "\n  - ",
    "\n---\n",
    "<<: ",
    "*base",
    "&base ",
    "!!str ",
    "? ",
]
SCRAPS += [
    "\n<<<<<<< a\n",
    "\n=======\n",
    "\n>>>>>>> b\n",
    "id: ",
    "text: ",
    "lines:",
    "knows: ",
    "[]",
    "{}",
    "understands",
]


@st.composite
def mangled(draw):
    text = draw(st.sampled_from(SEEDS))
    path = "sr.yaml" if text is SEEDS[-1] else PATH
    random = draw(st.randoms(use_true_random=True))
    for _ in range(random.randint(1, 4)):
        at = random.randint(0, len(text))
        start = random.randint(0, len(text))
        new = random.choice(
            ["", random.choice(SCRAPS), random.choice(SCRAPS), text[start : start + random.randint(1, 40)]]
        )
        text = text[:at] + new + text[at + random.choice([0, 0, 1, 2, 12]) :]
    return path, text.encode()


@settings(max_examples=600 * SCALE)
@given(mangled() | mangled() | st.tuples(st.just(PATH), st.binary(max_size=30)))
def test_any_file_loads_and_each_problem_has_a_place_and_a_cure(given_file):
    path, data = given_file
    files = {"content/sound.yaml": with_text("Fine.").encode(), path: data, "fact-catalog/world.yaml": b""}
    project = load_project(files)
    assert project.problems == load_project(files, only_slow=True).problems
    for problem in project.problems:
        span = span_of(project, problem.place)
        assert 0 <= span.start <= span.end <= len(project.files[span.path].text) + 1
        assert problem.message and problem.help
        edits = sorted(problem.fix.edits) if problem.fix else []
        assert all(one.end <= other.start for one, other in pairwise(edits))
    if path == PATH:
        assert {each.place.path for each in project.problems} <= {PATH}
        assert [line.id for line in project.lines if line.origin.path != PATH] == ["a", "b"]
        assert not project.unread or project.problems
