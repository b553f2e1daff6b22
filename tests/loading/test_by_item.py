"""Reading and placing one item at a time, held to reading the whole file. SR_FUZZ=N runs N times as many files."""

import os
import random

import pytest

from settled_reach_cli.lint.runner import lint
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.loading.positions import mentions, mentions_named, node_at, span_of, tree_of
from settled_reach_cli.loading.read.parts import parts_of
from settled_reach_cli.loading.yaml import nodes
from settled_reach_cli.model.source import Origin

PATH = "content/pilot.yaml"
SEEDS = range(150 * int(os.environ.get("SR_FUZZ", "1")))
TEXTS = [
    'text: "Mind the step."',
    "text: Plain 日本語 😀, at 10:30",
    "text: 'It''s late'  # a note",
    'text: "Wrapped\n  - id: not_an_item\n  mood: none"',
    "text: So\n  - it wraps",
    "text: |\n  - id: inside\n  role: nobody\n",
    "text: >-\n  Folded\n\n  twice",
    "text: |+\n  Kept\n\n",
    'text:\n  "Below its key"',
    'text: "*sighs* you & me \\"there\\""',
    '"text": Quoted key',
]
EXTRAS = [
    "mood: [warm, odd]",
    "mood:\n- warm\n- odd",
    "mood: [warm,\n  odd]",
    "topic: tide",
    "# a note\ntags: []",
    "\nonce: true",
    "role: cook",
    'location: "the\n  bar"',
    "prerequisites:\n  facts:\n    - {fact_id: world.gone, min_confidence: suspects}\n    - fact_id: world.gate",
    'grants: [{fact_id: "world.g\\x6fne"}]',
    "prerequisites: {entity_attributes: [{entity: ada, key: coat, value: 'it''s red'}]}",
]
FAULTS = [
    "trsut: real",
    "trust: ral",
    "priority: [1]",
    "notes: Bay #4 is shut",
    'notes: [sighs] "Fine."',
    "notes: He said: go",
    'notes: "Never closed',
    "notes: *sighs* Fine",
    "notes: 1.10",
    "notes: !odd thing",
    "notes:",
    "tags: [open",
    "tags: &shared [a]",
    "tags: *shared",
    "id: twice",
    "id: other\ntext: No dash",
    "prerequisite: {knows: world.gone}",
    "notes:\xa0spaced",
    "notes: a\x01b",
    "\tnotes: tabbed",
]
HEADS = [
    "role: pilot\n",
    "# A note\n---\nrole: pilot  # all\n\n",
    "npc: ada\nrole: 'pilot'\n",
    "role: [1]\n",
    "rol: x\n",
]
TAILS = ["", "", "", "location: dock\n", "# The end", "facts:\n- id: world.gate\n  description: Shut.\n"]
ODD_TAILS = ["---\nrole: cook\nlines: []\n", "facts: [{id: world.gate, description: Shut.}]\n", "...\n", "lines: []\n"]


def awkward_file(seed):
    dice = random.Random(seed)
    indent, dash = dice.choice(["", "  ", "    "]), dice.choice(["- ", "- ", "-   "])
    is_bare, has_faults = dice.random() < 0.15, dice.random() < 0.7
    text = (
        "" if is_bare else dice.choice(HEADS[: 5 if has_faults else 3]) + dice.choice(["lines:\n", "lines: # all\n\n"])
    )
    for number in range(dice.randint(1, 8)):
        if dice.random() < 0.1:
            text += f"{indent}- {{id: l{number}, text: Flow., role: cook,\n"
            text += f"{indent}   access: public, situation: routine}}\n"
            continue
        keys = [f"id: l{number}", dice.choice(TEXTS), "access: [public]", "situation: [greeting]"]
        keys += dice.sample(EXTRAS, dice.randint(0, 1))
        keys += [dice.choice(FAULTS)] if has_faults and dice.random() < 0.25 else []
        if dice.random() < 0.3:
            dice.shuffle(keys)
        below = "\n" + indent + " " * len(dash)
        text += indent + (dash if dice.random() < 0.9 else "-" + below) + "\n".join(keys).replace("\n", below) + "\n"
        text += dice.choice(["", "", "\n", "# between\n", f"{indent}# - id: old\n"])
    text += "" if is_bare else dice.choice(ODD_TAILS if dice.random() < 0.1 else TAILS)
    text = text.rstrip("\n ") if dice.random() < 0.2 else text
    return text.replace("\n", dice.choice(["\n", "\r\n"])).encode()


def pointers(node, pointer):
    yield from (pointer, (*pointer, "role"), (*pointer, "absent"), (*pointer, 0))
    for index, each in enumerate(node.items or ()):
        yield from pointers(each, (*pointer, index))
    for key, (_, value) in (node.pairs or {}).items():
        yield from pointers(value, (*pointer, key))


def differences(seed):
    files = {PATH: awkward_file(seed)}
    by_item, whole = load_project(files), load_project(files, only_slow=True)
    if repr(by_item.lines) != repr(whole.lines):  # conditions compare by identity
        yield "lines", by_item.lines, whole.lines
    for name in ("facts", "problems", "unread"):
        if getattr(by_item, name) != getattr(whole, name):
            yield name, getattr(by_item, name), getattr(whole, name)
    for number, document in enumerate(tree_of(whole, PATH).documents):
        for pointer in pointers(document, (number,)):
            for origin in (Origin(PATH, pointer), Origin(PATH, pointer, on_key=True)):
                node = node_at(by_item, origin)
                if not span_of(whole, origin) == span_of(by_item, origin) == (PATH, node.start, node.end):
                    yield origin, span_of(by_item, origin), span_of(whole, origin)
    everything = mentions(whole, PATH)
    for kind, name in {each[:2] for each in everything}:
        if mentions_named(by_item, PATH, kind, [name]) != [each for each in everything if each[:2] == (kind, name)]:
            yield kind, name


def test_items_read_and_placed_alone_agree_with_the_whole_file():
    assert {seed: found for seed in SEEDS if (found := next(differences(seed), None))} == {}


def test_the_awkward_files_take_every_path():
    projects = [load_project({PATH: awkward_file(seed)}) for seed in range(150)]
    paths = [(bool(parts_of(each.files[PATH])), bool(each.problems)) for each in projects]
    assert all(paths.count(each) >= 10 for each in [(True, False), (True, True), (False, True)])


@pytest.mark.parametrize(
    "fault",
    ["trsut: real", "trust: ral", "notes: Bay #4 is shut", "notes: He said: go", "grants: [{fact_id: world.gone}]"],
)
def test_a_finding_parses_its_own_item_and_not_its_file(fault, monkeypatch):
    items = [f"- id: l{n}\n  text: Line {n}.\n  access: [public]\n  situation: [routine]\n" for n in range(100)]
    items[60] += f"  {fault}\n"
    parsed, events = [], nodes.events
    files = {PATH: ("role: pilot\nlines:\n" + "".join(items)).encode()}
    monkeypatch.setattr(nodes, "events", lambda text: parsed.append(text) or events(text))
    findings = lint(load_project(files)).findings()
    assert 2 + 61 * 4 + 1 in [each.line for each in findings]
    assert parsed
    assert not any("Line 30." in text for text in parsed)
