"""Stories of a real game's size, for the solver: the sample linked many times over, and a campaign of missions."""

import json
import random
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from settled_reach_cli.loading.disk import read_folder
from settled_reach_cli.loading.loader import load_project
from settled_reach_cli.model.project import Project
from settled_reach_cli.scenarios.steps import places_named

REPOSITORY = Path(__file__).resolve().parent.parent
MISSIONS_A_GIVER = 10
Data = dict[str, Any]


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _renaming(sample: Project, copy: int) -> Callable[[str], str]:
    """Return what gives a file of the sample this copy's names. Characters and triggers are shared by all copies."""
    people = {name.removeprefix("npc:") for name in sample.npc_ids}
    topics = {fact.partition(".")[2] for fact in sample.facts}
    names = {*sample.lines_by_id, *sample.events, *sample.promises, *sample.triangles, *sample.roles, *people, *topics}
    names |= {*places_named(sample), *sample.variables}

    def row(text: str) -> str:
        if prose := re.match(r"""(\s*(?:text|name|description|notes): .*?)("?)$""", text):
            return f"{prose[1]} {copy}{prose[2]}"
        return re.sub(r"[\w-]+(?![\w-])", lambda word: word[0] + f"_{copy}" * (word[0] in names), text)

    return lambda text: "\n".join(row(each) for each in text.splitlines() if not each.lstrip().startswith("#")) + "\n"


def generate_linked(folder: Path, copies: int) -> None:
    """The sample and its promises, cloned. Each copy's first clues wait on a goal of the copy before."""
    sample = load_project(read_folder(REPOSITORY))
    goals = [name for each in sample.promises.values() if each.can_always for gate in each.gates for name in gate.items]
    late = [name for name in goals if name in sample.lines_by_id]
    early = [event.id for event in sample.events.values() if event.grants and not event.gates]
    (people,) = {each.origin.path for each in sample.characters.values() if each.origin}
    characters: dict[str, Data] = {name: {"knows": {}, "relationships": {}} for name in sample.characters}
    for copy in range(copies):
        renamed = _renaming(sample, copy)
        for path, file in sample.files.items():
            if path in (people, "sr.yaml") or "scenarios" in path or (copy and "attributes" in path):
                continue
            text = renamed(file.text)
            link = json.dumps({"any_of": [{"played": [f"{name}_{copy - 1}"]} for name in late]})
            for name in early if copy else ():
                text = text.replace(f"- id: {name}_{copy}\n", f"- id: {name}_{copy}\n    prerequisites: {link}\n")
            top, _, rest = path.partition("/")
            _write(folder / top / f"copy_{copy}" / rest, text)
        for name, each in sample.characters.items():
            characters[name]["knows"] |= {f"{fact}_{copy}": str(level) for fact, level in each.knows.items()}
            characters[name]["relationships"] |= {f"{npc}_{copy}": str(x) for npc, x in each.relationships.items()}
    listed = [{"id": name, **each} for name, each in characters.items()]
    _write(folder / people, json.dumps({"characters": listed}, indent=2))
    shutil.copy(REPOSITORY / "sr.yaml", folder)


def _chains(missions: int, longest: int) -> Iterator[range]:
    """Yield the missions of each chain: the longest first, and then shorter ones."""
    first, length = 0, longest
    while first < missions:
        yield range(first, min(missions, first + length))
        first, length = first + length, max(5, length * 2 // 3)


def _mission(number: int, after: list[int], rival: int | None, failed_by: int | None) -> Iterator[tuple[str, Data]]:
    """It is offered once any of `after` is done, but not once its rival is taken. Doing `failed_by` fails it."""
    offer, accept, decline, complete, fail = (f"{x}_{number}" for x in ("offer", "accept", "decline", "done", "fail"))
    said = {"npc": f"giver-{number // MISSIONS_A_GIVER}", "access": ["public"], "situation": ["routine"], "once": True}

    def gates(needs: str, *closers: str | None) -> Data:
        return {"played": [needs], "unless": [{"played": [each]} for each in closers if each]}

    ways = [{"played": [f"done_{each}"]} for each in after]
    opening = {"prerequisites": ways[0] if len(ways) == 1 else {"any_of": ways}} if ways else {}
    taken, spoiler = (None if x is None else f"{name}_{x}" for name, x in (("accept", rival), ("done", failed_by)))
    yield "lines", {"id": offer, "text": f"Job {number} is yours, if you want it.", **said, **opening}
    for name, other, words in ((accept, decline, "I'll take"), (decline, accept, "Find someone else for")):
        option = {"speaker": "player", "prerequisites": gates(offer, other, taken)}
        yield "lines", {"id": name, "text": f"{words} job {number}.", **said, **option}
    reward = {"grants": [{"fact_id": f"world.job_{number}"}], "prerequisites": gates(accept, fail, spoiler)}
    yield "lines", {"id": complete, "text": f"Job {number} is well done.", **said, **reward}
    yield "lines", {"id": fail, "text": f"So much for job {number}.", **said, "prerequisites": gates(accept, complete)}
    yield "facts", {"id": f"world.job_{number}", "description": f"Job {number} is done."}


def generate_campaign(folder: Path, missions: int = 500, longest: int = 150) -> None:
    """Chains of missions, with forks that exclude each other and then join, and missions that fail another when done.

    A promise's id starts with the verdict that it is built to get.
    """
    rolls, chains = random.Random(missions), list(_chains(missions, longest))
    for index, chain in enumerate(chains):
        forks = list(chain[3:-3:12])
        entries, after = [], [chains[0][5 + int(rolls.random() * 10)]] if index else []
        for number in chain:
            rival = number + 1 if number in forks else number - 1 if number - 1 in forks else None
            is_fragile = index > 0 and rival is None and rolls.random() < 0.06
            entries += _mission(number, after, rival, int(rolls.random() * chain[0]) if is_fragile else None)
            after = after if number in forks else [number] if rival is None else [rival, number]
        first, last = chain[0], chain[-1]
        finale, given_up = {"played": [f"done_{last}"]}, [f"{x}_{each}" for each in chain for x in ("decline", "fail")]
        promises = [
            {"id": f"broken_finish_{index}", "can_always": finale},
            {"id": f"kept_in_order_{index}", "never": f"done_{last}", "before": {"played": [f"accept_{first}"]}},
        ]
        if forks:
            fork = forks[len(forks) // 2]
            promises.append(
                {"id": f"kept_fork_{index}", "never": f"done_{fork}", "after": {"played": [f"done_{fork + 1}"]}}
            )
        if index < 3:
            ends = [finale, *({"played": [name]} for name in given_up)]
            # A chain that branches off the first is also at an end if that is given up before the branch.
            ends += [{"played": [f"{x}_{each}"]} for each in chains[0][:20] if index for x in ("decline", "fail")]
            promises.append({"id": f"kept_finish_or_give_up_{index}", "can_always": {"any_of": ends}})
        entries += [("promises", each) for each in promises]
        rows = []
        for section in ("facts", "lines", "promises"):
            rows += [f"{section}:", *(f"  - {json.dumps(data)}" for name, data in entries if name == section)]
        _write(folder / f"content/chain_{index}.yaml", "\n".join(rows) + "\n")
    givers = range(-(-missions // MISSIONS_A_GIVER))
    npcs = [
        {"id": f"npc:giver-{x}", "name": f"Giver {x}", "role": f"giver_{x}", "locations": [f"port_{x}"]} for x in givers
    ]
    _write(folder / "content/people.yaml", json.dumps({"npcs": npcs, "characters": [{"id": "captain"}]}, indent=2))
    _write(folder / "sr.yaml", "game: {reads: all, loads: build}\n")
