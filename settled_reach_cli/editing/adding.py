"""New greetings, facts, categories and missing keys, put where a writer would look for them."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from settled_reach_cli.analysis.coverage.pools import Greeting, may_have_unread_lines, missing_greetings
from settled_reach_cli.editing.renaming import check_fact_id, names_of
from settled_reach_cli.editing.scaffolding import catalog_copy, free_name, free_path, modeline
from settled_reach_cli.editing.writing import edited
from settled_reach_cli.lint.rules.unwritten import MARK
from settled_reach_cli.loading.loader import Files, Loader
from settled_reach_cli.loading.positions import tree_of, where
from settled_reach_cli.loading.schema import PROSE_KEYS
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.edits import alias_after, items_added, set_value
from settled_reach_cli.loading.yaml.nodes import Node, nodes_in
from settled_reach_cli.loading.yaml.scalars import Verbatim, write_scalar
from settled_reach_cli.loading.yaml.writing import inline_yaml, quoted
from settled_reach_cli.model.config import CONFIG_FILE
from settled_reach_cli.model.content import Line, Npc
from settled_reach_cli.model.problems import Edit, Fix, Problem, SrError
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import SourceFile, Span, row_end, row_start
from settled_reach_cli.model.vocabulary import ANY_ROLE, GREETING
from settled_reach_cli.model.wording import shown

_ADVICE = re.compile(r"Add `(\w+): (.+?)`")

Item = Mapping[str, str | Sequence[str]]


class Addition(NamedTuple):
    ids: list[str]
    changed: dict[str, bytes]


def new_greetings(project: Project, files: Files, npc: Npc) -> Addition:
    """Return the greetings that the NPC's pool lacks, which may be none."""
    if (npc.origin and not npc.declared) or may_have_unread_lines(project, npc):
        raise SrError(
            f"Something of {npc.name}'s cannot be read, so there is no telling which greetings are missing.",
            "Mend what `sr lint` reports first.",
        )
    missing = missing_greetings(project.dialogue_of(npc))
    if not missing:
        return Addition([], {})
    stem = re.sub(r"\W+", "_", npc.short)
    taken = names_of(project, "line") | project.unread_words()
    ids = [free_name(f"{stem}_greet_{each.name}", "", taken) for each in missing]
    theirs = _lines_of(project, npc)
    speaker = _speaker_keys(project, npc, theirs)
    owner = (npc.id, None) if "npc" in speaker else (None, npc.role)

    def items(keys: Item) -> list[Item]:
        return [_greeting(name, npc, greeting, keys) for name, greeting in zip(ids, missing, strict=True)]

    def attempts() -> Iterator[dict[str, bytes]]:
        homes = Counter((line.origin.path, int(line.origin.pointer[0])) for line in theirs)
        for (path, document), _ in homes.most_common(2):
            for keys in ({}, speaker):  # the file's defaults may already say who speaks
                yield _append(project, path, document, "lines", items(keys))
        beside = [posixpath.dirname(path) for path, _ in homes][:1]
        for folder in (*beside, project.config.content):
            yield _new_file(files, f"{folder or '.'}/{stem}-greetings", "lines", items(speaker), "content")

    def is_right(after: Project) -> bool:
        old = [line for line in after.lines if line.id not in ids]
        new = [line.when for line in after.lines if line.id in ids]
        return (
            [(line.id, line.text, line.notes) for line in old]
            == [(line.id, line.text, line.notes) for line in project.lines]
            and len(new) == len(ids)
            and all((when.npc, None if when.npc else when.role) == owner and not when.character for when in new)
            and all(npc.goes_to(when.location) if when.location else "location" not in speaker for when in new)
        )

    return Addition(ids, _first_right(project, files, attempts(), is_right))


def _lines_of(project: Project, npc: Npc) -> list[Line]:
    pool = [line for line in project.dialogue_of(npc) if line.when.npc or line.when.role != ANY_ROLE]
    return [line for line in pool if npc.id in (line.when.npc, project.owners.get(line.id))] or pool


def _speaker_keys(project: Project, npc: Npc, theirs: list[Line]) -> Item:
    """Return the keys that say who speaks: the role, unless their lines name them or others share the role."""
    inferred = "npcs" in project.inferred
    by_name = not theirs or any(line.when.npc for line in theirs)
    if npc.id != npc.role and (by_name or (not inferred and len(project.roles[npc.role]) > 1)):
        return {"npc": npc.short}
    placed = inferred and npc.home and all(line.when.location for line in theirs)
    return {"role": npc.role} | ({"location": npc.home or ""} if placed else {})


def _greeting(name: str, npc: Npc, greeting: Greeting, speaker: Item) -> Item:
    return {
        "id": name,
        "text": f"{MARK}: {npc.name}'s greeting ({greeting.purpose}).",
        **speaker,
        "access": greeting.access,
        "situation": [GREETING],
        **({"mood": greeting.moods} if greeting.moods else {}),
    }


def new_fact(project: Project, files: Files, name: str, description: str | None = None) -> Addition:
    """Return the new fact. A project on the bundled catalog gets a copy first, or its other facts would vanish."""
    check_fact_id(project, name)
    if name in project.facts:
        place = "the bundled catalog" if "facts" in project.inferred else where(project, project.facts[name].origin)
        raise SrError(f"{shown(name)} already exists, in {place}.", "Use that one, or choose another id.")
    if name in project.unread_words("facts"):
        raise SrError(
            f"{shown(name)} stands in a part of the catalog that cannot be read.", "Mend what `sr lint` reports first."
        )
    copied = catalog_copy(project) if "facts" in project.inferred else {}
    if copied:
        files = {**files, **copied}
        project = Loader().load(files)
    category = name.partition(".")[0]
    words = description if description and description.strip() else f"{MARK}: what someone who knows this would know."
    item = {"id": name, "description": words}

    def attempts() -> Iterator[dict[str, bytes]]:
        same_category = (fact.origin for fact in project.facts.values() if fact.id.startswith(category + "."))
        homes = [
            home for home, _ in Counter((each.path, int(each.pointer[0])) for each in same_category).most_common(1)
        ]
        stem = posixpath.normpath(f"{project.config.fact_catalog}/{category}")
        for path, document in (*homes, (stem + ".yaml", 0), (stem + ".yml", 0)):
            if path in project.files and path not in project.foreign:
                yield _append(project, path, document, "facts", [item])
        yield _new_file(files, stem, "facts", [item], "fact-catalog")

    def is_right(after: Project) -> bool:
        meant = {fact.id: fact.description for fact in project.facts.values()} | {name: words}
        return {fact.id: fact.description for fact in after.facts.values()} == meant

    return Addition([name], copied | _first_right(project, files, attempts(), is_right))


def new_category(project: Project, files: Files, name: str) -> dict[str, bytes]:
    """Return sr.yaml with one more category of facts. Raises SrError if it would not be read as meant."""
    file = project.files.get(CONFIG_FILE) or SourceFile(CONFIG_FILE, "", "utf-8")
    documents = tree_of(project, CONFIG_FILE).documents if file.text else []
    vocabulary = project.config.vocabulary
    meant = vocabulary._replace(categories=(*vocabulary.categories, name))
    edit = _category_edit(file.text, documents[-1] if documents else Node(0, 0), meant.categories)
    changed = {CONFIG_FILE: edited(file, [edit])}
    after = Loader().load({**files, **changed})
    if after.config != replace(project.config, vocabulary=meant) or len(after.problems) > len(project.problems):
        raise SrError(
            f"The category {shown(name)} cannot be added to {CONFIG_FILE} as that is written.",
            "Add it under `vocabulary: categories` by hand.",
        )
    return changed


def _category_edit(text: str, settings: Node, categories: Sequence[str]) -> Edit:
    names = [write_scalar(each, flow=True) for each in categories]
    listed = f"[{', '.join(names)}]"
    vocabulary = settings.get("vocabulary")
    old = vocabulary and vocabulary.get("categories")
    if old and old.items:
        return items_added(text, old, names[-1:])
    if vocabulary and vocabulary.pairs is not None:
        return set_value(text, vocabulary, "categories", Verbatim(listed))
    if vocabulary or settings.flow:
        return set_value(text, settings, "vocabulary", Verbatim(f"{{categories: {listed}}}"))
    gap = "\n" if text and not text.endswith(("\n", "\r")) else ""
    return Edit(len(text), len(text), f"{gap}vocabulary:\n  categories: {listed}\n")


def _append(project: Project, path: str, document: int, section: str, items: Sequence[Item]) -> dict[str, bytes]:
    file, documents = project.files[path], tree_of(project, path).documents
    if not file.encoding or document >= len(documents):
        return {}
    edit = _appended(file.text, documents[document], section, items)
    return {path: edited(file, [edit])} if edit else {}


def _appended(text: str, document: Node, section: str, items: Sequence[Item]) -> Edit | None:
    """Return the edit that adds the items to the document's list, laid out like those in it, or None if it has none."""
    key, holder = (document.pairs or {}).get(section, (None, document))
    if key and alias_after(text, key):
        return None
    if key and holder.text == "" and not holder.style and not document.flow:
        at = row_end(text, key.end)
        return Edit(at, at, "\n" + _block_items(items, text[row_start(text, key.start) : key.start] + "  "))
    if holder.items is None:
        return None
    if holder.flow:
        written = ["{" + ", ".join(_pairs(item, True, key.style if key else "")) + "}" for item in items]
        inside = holder.end - 1
        return items_added(text, holder, written) if holder.items else Edit(inside, inside, ", ".join(written))
    dash = patterns.INDENTED_DASH.search(text, row_start(text, holder.start))
    if dash is None:
        return None
    end = row_end(text, holder.start + len(text[holder.start : holder.end].rstrip(" \r\n")))
    # Comments that are indented under the last item are its own.
    theirs = re.compile(rf"(?:(?:\r\n|\r|\n){dash[1]} +#[^\r\n]*)*").match(text, end)
    end = theirs.end() if theirs else end
    between = "\n\n" if len(holder.items) == 1 or patterns.EMPTY_ROW.search(text, holder.start, end) else "\n"
    return Edit(end, end, between + _block_items(items, dash[1], dash[2] or " ", between))


def _pairs(item: Item, flow: bool = False, style: str = "") -> Iterator[str]:
    def write(word: str, in_brackets: bool) -> str:
        return write_scalar(word, style, in_brackets)

    for key, value in item.items():
        yield f"{write(key, flow)}: {quoted(str(value)) if key in PROSE_KEYS else inline_yaml(value, write, flow)}"


def _block_items(items: Sequence[Item], indent: str = "  ", gap: str = " ", between: str = "\n\n") -> str:
    return between.join(f"{indent}-{gap}" + f"\n{indent} {gap}".join(_pairs(item)) for item in items)


def _new_file(files: Files, stem: str, section: str, items: Sequence[Item], schema: str) -> dict[str, bytes]:
    path = free_path(stem, files)
    return {path: f"{modeline(path, schema)}{section}:\n{_block_items(items)}\n".encode()}


def _first_right(
    project: Project, files: Files, attempts: Iterator[dict[str, bytes]], is_right: Callable[[Project], bool]
) -> dict[str, bytes]:
    """Return the first attempt that loads as meant. A file's defaults or layout may change what is put in it."""
    loader = Loader()
    paths: list[str] = []
    for changed in filter(None, attempts):
        after = loader.load({**files, **changed})
        if len(after.problems) <= len(project.problems) and is_right(after):
            return changed
        paths += changed
    raise SrError(
        f"Nothing was added, because it would not be read as meant, even in a new file, {paths[-1]}.",
        "Check `exclude` and `defaults` in sr.yaml, or add it by hand.",
    )


def key_addition(project: Project, problem: Problem) -> Fix | None:
    """Return the fix that does as the finding advises, or None if it is not about a missing key.

    Where the advice has no value, prose is marked as unwritten. Anything else has no fix: a blank is an error too.
    """
    advice, place = _ADVICE.match(problem.help), problem.place
    if problem.rule != "schema" or not advice or advice[1] != problem.subject or not isinstance(place, Span):
        return None
    key, value = advice.groups()
    # The finding stands on the mapping's id, if it has one.
    mappings = (node for node in nodes_in(*tree_of(project, place.path).documents) if node.pairs is not None)
    holder = next((node for node in mappings if (node.get("id") or node).span(place.path) == place), None)
    if not holder or holder.get(key):
        return None
    if value == "...":
        if key not in PROSE_KEYS:
            return None
        value = f'"{MARK}"'
    return Fix(
        f"Add {key}: {value}", (set_value(project.files[place.path].text, holder, key, Verbatim(value)),), safe=False
    )
