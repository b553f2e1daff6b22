"""Generated projects for the benchmarks. The same size always gives the same bytes."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

LINES_A_FILE = 200
LAYERS = 6  # how deep the chains of facts go
WORDS = (
    "the a crate shift manifest late quiet dock ferry nobody counted twice before evening ledger kettle "
    "signed under wrong lamp went home without saying why again cold tea inspector door left open"
).split()
ACCESS = ("[public]", "[public]", "[peer, insider]", "[peer]", "[insider]", "[authority]", "[public, peer]")
SITUATIONS = (
    "[routine]",
    "[routine]",
    "[social]",
    "[routine, social]",
    "[shift_start]",
    "[bar_evening]",
    "[night_shift]",
)
MOODS = ("[warm]", "[content]", "[warm, content]", "[focused]", "[suspicious, frustrated]")
TRIGGERS = ("enter_location", "time_idle", "observe_anomaly", "post_conversation")
CHARACTERS = ("courier", "auditor")
LINES_A_FINDING = 30
LINES_AN_NPC = 100  # in the shapes
SHAPES = ("deep", "shared_role", "any_role", "chain", "no_registry")

Below = Callable[[int], int]  # a seeded roll, from 0 up to but not including its argument


def _write(folder: Path, path: str, rows: Iterator[str] | list[str]) -> None:
    target = folder / path
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text("\n".join(rows) + "\n", encoding="utf-8")


def _dice(seed: int) -> Below:
    rolls = random.Random(seed)
    return lambda limit: int(rolls.random() * limit)  # only random() is the same on every Python


def declare_game(folder: Path) -> None:
    """Without this, what is measured is the content stripped of every feature."""
    _write(folder, "sr.yaml", ["game: {reads: all, loads: build}"])


def _catalog(folder: Path, facts: int) -> None:
    rows = (f"  - id: world.fact_{each}\n    description: Fact number {each}." for each in range(facts))
    _write(folder, "fact-catalog/world.yaml", ["facts:", *rows])


def _registries(folder: Path, facts: int, npcs: int, role: str = "") -> None:
    """Write the catalog and the cast. Each NPC has a role of their own, unless all share `role`."""
    _catalog(folder, facts)
    rows = (
        f"  - id: npc:person-{each}\n    name: Person {each}\n    role: {role or f'role_{each}'}\n"
        "    locations: [dock, bar]"
        for each in range(npcs)
    )
    _write(folder, "content/people.yaml", ["npcs:", *rows, "characters:", *(f"  - id: {each}" for each in CHARACTERS)])


def generate(folder: Path, lines: int, typos: bool = False, findings: bool = False) -> None:
    """200 lines a file: a fifth are thoughts with mixed priorities, and a fifth of the dialogue is greetings.

    40% are gated on random facts, and 10% grant one.

    There is one NPC a file, and one fact for every 20 lines. `typos` puts one slip in every tenth file.
    `findings` gives one line in 30 an error or a warning, of eight kinds, so that every file has several.
    """
    below = _dice(lines)
    files, facts = lines // LINES_A_FILE, lines // 20
    declare_game(folder)
    _registries(folder, facts, files)

    slips = (
        ("access: [public]", "access: [pubic]"),
        ("prerequisites:", "prerequisits:"),
        ('text: "', 'text: [sighs] "'),
    )
    for number in range(files):
        rows = [f"npc: person-{number}", "lines:"]
        for index in range(LINES_A_FILE):
            item = list(_line(number, index, facts, below))
            count, place = divmod(number * LINES_A_FILE + index, LINES_A_FINDING)
            rows += _with_finding(item, count, number) if findings and place == 13 else item
        text = "\n".join(rows)
        if typos and number % 10 == 0:
            text = text.replace(*slips[number // 10 % len(slips)], 1)
        _write(folder, f"content/dialogue/person_{number}.yaml", [text])


def _with_finding(item: list[str], count: int, file: int) -> list[str]:
    """Return an ungated line of dialogue with one fault. `count` picks the kind."""
    head, text, access, *rest = item
    gates = (
        f"facts:\n        - {{fact_id: world.missing_{count}, min_confidence: knows_of}}",  # unknown-fact
        f"facts:\n        - {{fact_id: world.fact_{count}, min_confidence: direct}}",  # direct-gate
        f"relationship: {{target: stranger-{count}, state: known}}",  # unknown-npc
        f"entity_attributes:\n        - {{entity: person-{file}, key: behavior_flag, value: up}}",  # unknown-attribute
    )
    faulty = [
        *([*item, f"    prerequisites:\n      {gate}"] for gate in gates),
        [head, text, "    access: [pubic]", *rest],  # schema
        [*item, "    trsut: real"],  # unknown-key
        [head, '    text: "TODO"', access, *rest],  # unwritten
        [*item, f"    effects: {{pressure: {{triangle: quarrel_{count}, cause: observed}}}}"],  # unknown-id
    ]
    return faulty[count % len(faulty)]


def _line(file: int, index: int, facts: int, below: Below) -> Iterator[str]:
    def one(choices: tuple[str, ...] | list[str]) -> str:
        return choices[below(len(choices))]

    slot, layer = index % 10, facts // LAYERS + 1
    granted = (file * LINES_A_FILE + index) // 10 % facts
    yield f"  - id: person_{file}_{index}"
    yield f'    text: "{" ".join(one(WORDS) for _ in range(6 + below(9))).capitalize()}, {file}-{index}."'
    if slot in (5, 9):
        yield f"    character: {one(CHARACTERS)}\n    trigger: {one(TRIGGERS)}\n    priority: {5 + below(3)}"
    else:
        yield f"    access: {one(ACCESS) if index != 2 else '[public]'}"
        is_greeting = slot == 0 or (slot == 1 and index % 50 < 30)
        yield f"    situation: {'[greeting]' if is_greeting else one(SITUATIONS) if index != 2 else '[routine]'}"
        if below(2):
            yield f"    mood: {one(MOODS)}"
        if not below(3):
            yield f"    topic: [{one(WORDS)}]"
    if slot >= 6:
        # A granting line needs a fact of the layer before its own, so the chains are real and end.
        first_layer = slot == 6 and granted < layer
        wanted = (
            [(granted // layer - 1) * layer + below(layer)]
            if slot == 6
            else [below(facts) for _ in range(1 + (not below(4)))]
        )
        yield "    prerequisites:"
        if first_layer or (slot == 7 and not below(4)):
            yield (
                f"      entity_attributes:\n        - "
                f"{{entity: person-{file}, key: behavior_flags, value: {one(WORDS)}}}"
            )
        if not first_layer:
            yield "      facts:"
            level = "knows_of" if slot == 9 else one(("suspects", "knows_of"))
            yield from (f"        - {{fact_id: world.fact_{each}, min_confidence: {level}}}" for each in wanted)
    if slot == 6:
        yield f"    grants:\n      - {{fact_id: world.fact_{granted}, confidence: knows_of}}"


def generate_chain(folder: Path, facts: int) -> None:
    """Each fact is granted by a line that needs the one before."""
    declare_game(folder)
    _registries(folder, facts, 1)
    for first in range(0, facts, LINES_A_FILE):
        rows = ["npc: person-0", "lines:"]
        for each in range(first, min(facts, first + LINES_A_FILE)):
            rows.append(
                f'  - id: link_{each}\n    text: "Link {each}."\n    access: [public]\n    situation: [routine]'
            )
            if each:
                rows.append(
                    f"    prerequisites: {{facts: [{{fact_id: world.fact_{each - 1}, min_confidence: knows_of}}]}}"
                )
            rows.append(f"    grants: [{{fact_id: world.fact_{each}}}]")
        _write(folder, f"content/chain_{first:06}.yaml", rows)


def generate_shape(folder: Path, shape: str, lines: int) -> None:
    """A project of one of the SHAPES, with 100 lines to an NPC, a file each, and two characters.

    In every shape a tenth of the lines are greetings, a tenth are thoughts with priorities, and there is a fact for
    every ten lines. A few lines are `once`, for one character, need trust, or change a relationship.

    deep         70% of lines need three facts, six layers deep
    shared_role  half the lines are on one role, which all NPCs share
    any_role     18% of lines are `role: any`
    chain        one chain of facts runs through all the lines but the greetings and thoughts, which hang off it
    no_registry  no NPC is registered, and they are named person0, person1...
    """
    if shape not in SHAPES:
        raise ValueError(f"no shape named {shape}; choose from {', '.join(SHAPES)}")
    declare_game(folder)
    story = _Story(shape, lines)
    npcs = lines // LINES_AN_NPC
    if shape == "no_registry":
        _catalog(folder, story.facts)
        _write(folder, "content/people.yaml", ["characters:", *(f"  - id: {each}" for each in CHARACTERS)])
    else:
        _registries(folder, story.facts, npcs, "dock_worker" if shape == "shared_role" else "")
    for npc in range(npcs):
        rows = (row for index in range(LINES_AN_NPC) for row in story.line(npc, index))
        _write(folder, f"content/dialogue/person_{npc}.yaml", ["lines:", *rows])


class _Story:
    """Writes the lines of one shape, in order. The last digit of a line's index decides what kind it is."""

    GREETING, GRANTING, THOUGHT = 0, 6, 9
    PLAIN = "    access: [public]\n    situation: [routine]"

    def __init__(self, shape: str, lines: int) -> None:
        self.shape = shape
        self.below = _dice(lines)
        self.facts = lines * 8 // 10 if shape == "chain" else lines // 10
        self.layer = self.facts // LAYERS + 1
        self.granted = 0  # how many facts have a line so far

    def one(self, choices: tuple[str, ...] | list[str]) -> str:
        return choices[self.below(len(choices))]

    def line(self, npc: int, index: int) -> Iterator[str]:
        slot = index % 10
        name = f"person{npc}" if self.shape == "no_registry" else f"person-{npc}"
        grants = slot == self.GRANTING or (self.shape == "chain" and slot not in (self.GREETING, self.THOUGHT))
        yield f"  - id: person{npc}_{index}"
        yield f'    text: "{" ".join(self.one(WORDS) for _ in range(6 + self.below(9))).capitalize()}, {npc}-{index}."'
        if slot == self.THOUGHT:
            yield f"    character: {self.one(CHARACTERS)}\n    trigger: {self.one(TRIGGERS)}"
            yield f"    priority: {5 + self.below(3)}"
            if self.below(2):
                yield f"    npc: {name}"
        else:
            yield f"    {self.speaker(name, index)}"
            yield from self.dialogue(name, index, grants)
        if wanted := self.wanted(slot, grants):
            yield "    prerequisites:\n      facts:"
            for each in wanted:
                level = "knows_of" if slot == self.THOUGHT else self.one(("suspects", "knows_of"))
                yield f"        - {{fact_id: world.fact_{each}, min_confidence: {level}}}"
        if grants:
            yield f"    grants:\n      - {{fact_id: world.fact_{self.granted}, confidence: knows_of}}"
            self.granted += 1

    def speaker(self, name: str, index: int) -> str:
        if self.shape == "shared_role" and index // 10 % 2:
            return "role: dock_worker"
        if self.shape == "any_role" and index >= 80:
            return "role: any"
        return f"npc: {name}"

    def dialogue(self, name: str, index: int, grants: bool) -> Iterator[str]:
        if index == 1 or (grants and self.shape == "chain"):
            yield self.PLAIN
        else:
            yield f"    access: {self.one(ACCESS)}"
            yield f"    situation: {'[greeting]' if index % 10 == self.GREETING else self.one(SITUATIONS)}"
        if self.below(2):
            yield f"    mood: {self.one(MOODS)}"
        if not self.below(3):
            yield f"    topic: [{self.one(WORDS)}]"
        if grants or index == 1:
            return
        extras = (
            "    once: true",
            f"    character: {self.one(CHARACTERS)}",
            "    trust: real",
            f"    effects: {{relationship: {{target: {name}, state: known}}}}",
        )
        if not self.below(10):
            yield self.one(extras)

    def wanted(self, slot: int, grants: bool) -> list[int]:
        """Return the facts that the next line needs. One that grants needs only the layer before, so chains end."""
        if self.shape == "chain":
            return [self.granted - 1] if self.granted and slot != self.GREETING else []
        if slot < (3 if self.shape == "deep" else 6):
            return []
        count = 3 if self.shape == "deep" else 1 + (not self.below(4))
        if not grants:
            return sorted({self.below(self.facts) for _ in range(count)})
        first = (self.granted // self.layer - 1) * self.layer
        return sorted({first + self.below(self.layer) for _ in range(count)}) if first >= 0 else []
