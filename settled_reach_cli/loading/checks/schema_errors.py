"""Schema errors as problems: one for each mistake, however many rules of the schema it breaks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from settled_reach_cli.loading.checks.key_messages import (
    guessed_form,
    missing_key,
    right_form,
    stands_for,
    unknown_key,
    where_it_belongs,
)
from settled_reach_cli.loading.checks.value_messages import Advice, Value, advise, is_empty
from settled_reach_cli.loading.schema.keys import SECTIONS, VARIABLES
from settled_reach_cli.loading.schema.schema_tree import SchemaNode
from settled_reach_cli.loading.schema.validator import Validator
from settled_reach_cli.loading.yaml.nodes import Node, Pair, Tree, find
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.source import Pointer, Span
from settled_reach_cli.model.wording import listing, near_miss, shown

if TYPE_CHECKING:
    from jsonschema import ValidationError

MOST_EXPLAINED = 1000  # faults in one file: explaining is slow, and nobody reads more at one sitting
_BLOCK_KEYS = frozenset({"prerequisites", "before", "after", "can_always", "never", "until"})


class Explainer:
    def __init__(self, path: str, text: str, tree: Tree, validator: Validator) -> None:
        self.path, self.text, self.tree, self.validator = path, text, tree, validator
        self._count = 0
        self._merged_steps: set[Pointer] = set()  # steps that hold a key of another step
        self._unexplained: set[Pointer] = set()
        self._meant: dict[Pointer, set[str]] = {}  # for each mapping, the keys that its unknown keys stand for

    def errors_in_key(self, key: str, value: Any, document: Pointer) -> list[Problem]:
        """Return the schema errors in one top-level key, such as `role`."""
        data = {key: value}
        return [] if self.validator.fits(data) else self._explain(data, document, wrapping=0)

    def errors_in_item(self, section: str, item: Any, at: Pointer) -> list[Problem]:
        """Return the schema errors in one item of a list, such as one of `lines`."""
        data = {section: [item]}
        if self.validator.fits(data):
            return []
        return self._give_up(at) if self.is_spent else self._explain(data, at, wrapping=2)

    def _explain(self, data: dict[str, Any], base: Pointer, wrapping: int) -> list[Problem]:
        """Return the errors in `data`, whose outer `wrapping` levels only wrap the value that stands at `base`."""
        found: dict[tuple[Any, str], Problem] = {}
        for error in sorted(self.validator.errors(data), key=_causes_first):
            for problem in self._problems(error, (*base, *list(error.absolute_path)[wrapping:])):
                found.setdefault((problem.place, problem.subject if error.validator == "required" else ""), problem)
        self._count += len(found)
        return list(found.values())

    @property
    def is_spent(self) -> bool:
        return self._count >= MOST_EXPLAINED

    def gave_up_on(self, pointer: Pointer) -> bool:
        return pointer in self._unexplained

    def _give_up(self, pointer: Pointer) -> list[Problem]:
        self._unexplained.add(pointer)
        if len(self._unexplained) > 1:
            return []
        message = f"This item has a fault too. After {MOST_EXPLAINED:,} in one file, the rest are not listed."
        return [self._problem(find(self.tree, pointer)[0], Advice(message, "Mend those above, and run lint again."))]

    def _problems(self, error: "ValidationError", pointer: Pointer) -> Iterator[Problem]:
        node, _ = find(self.tree, pointer)
        schema_node = self.validator.root.at(error.absolute_path) or SchemaNode()
        name = next((step for step in reversed(error.absolute_path) if isinstance(step, str)), "this")
        if pointer[:3] in self._merged_steps:
            return  # two steps run together each object to all of the other
        if error.validator == "additionalProperties":
            yield from self._unknown_keys(error, pointer, node, schema_node)
        elif error.validator == "required":
            is_entry = name in SECTIONS and len(error.absolute_path) == 2
            holder = name.removesuffix("s").replace("npc", "NPC") if is_entry else f"`{name}` entry"
            yield from self._missing_keys(error, pointer, node, schema_node, holder)
        elif error.validator == "anyOf":
            if pointer not in self._meant:
                yield self._problem(node, _says_nothing(name, error.validator_value))
        elif error.validator == "not" and name == VARIABLES and isinstance(error.instance, dict):
            cure = "Keep one. To do both, write two changes: they apply in order."
            yield self._problem(node, Advice("This change has both `add` and `set`.", cure))
        elif "propertyNames" in error.schema_path:
            key = (node.pairs or {})[str(error.instance)][0]
            if error.validator == "enum":
                yield from self._stray_in_step(error, pointer, node, key)
            else:
                yield self._wrong_value(error, key, SchemaNode(), name, False)
        elif not (is_empty(error.instance) and pointer[-1] in self._meant.get(pointer[:-1], ())):
            marked = node if node.end > node.start else find(self.tree, pointer, on_key=True)[0]
            yield self._wrong_value(error, marked, schema_node, name, isinstance(pointer[-1], int))

    def _unknown_keys(
        self, error: "ValidationError", pointer: Pointer, node: Node, schema_node: SchemaNode
    ) -> Iterator[Problem]:
        schema: Any = error.schema
        pairs, allowed = node.pairs or {}, list(schema["properties"])
        line = self.validator.root.properties["lines"] if "lines" in error.absolute_path else None
        unknown = [name for name in pairs if name not in allowed][:MOST_EXPLAINED]
        if schema_node is line and "trigger" not in pairs and any(near_miss(name, ["trigger"]) for name in unknown):
            allowed = list(schema_node.properties)  # it was judged as dialogue only because `trigger` is misspelt
        for name in (name for name in unknown if name not in allowed):
            where = where_it_belongs(name, schema_node, line)
            problem = unknown_key(self.path, self.text, pairs[name][0], allowed, pairs, where)
            if cure := self._right_form(error, pairs[name], schema_node) or guessed_form(name, schema_node, pairs):
                problem = problem._replace(help=cure, fix=None)
            self._meant.setdefault(pointer, set()).add(stands_for(problem, schema_node))
            yield problem

    def _right_form(self, error: "ValidationError", pair: Pair, schema_node: SchemaNode) -> str | None:
        block = self.validator.root.at(("lines", "prerequisites"))
        is_in_block = not _BLOCK_KEYS.isdisjoint(error.absolute_path)
        return right_form(pair, schema_node, block, is_in_block) if block else None

    def _missing_keys(
        self, error: "ValidationError", pointer: Pointer, node: Node, schema_node: SchemaNode, holder: str
    ) -> Iterator[Problem]:
        meant = self._meant.get(pointer, set())
        if "trigger" in meant:
            return
        if "replies_to" in meant:
            meant = meant | {"access", "situation"}
        required: Any = error.validator_value
        for key in required:
            if not node.get(key) and key not in meant:
                yield self._problem(node, Advice(*missing_key(key, schema_node, holder), subject=key))

    def _stray_in_step(self, error: "ValidationError", pointer: Pointer, step: Node, key: Node) -> Iterator[Problem]:
        allowed: Any = error.validator_value
        verb, *others = allowed
        if pointer not in self._meant and key.start > step.start:
            self._merged_steps.add(pointer)
            cure = f"`{verb}` takes {listing(others) or 'nothing else'}. If this is the next step, put a `-` before it."
            if key.text in self.validator.root.properties["steps"].properties[verb].properties:
                cure = f"If it is a part of `{verb}`, indent it further. If it is the next step, put a `-` before it."
            yield self._problem(key, Advice(f"{shown(key.text)} does not go with `{verb}`.", cure))

    def _wrong_value(
        self, error: "ValidationError", node: Node, schema_node: SchemaNode, name: str, in_list: bool
    ) -> Problem:
        value = Value(self.text, node, error.instance, name, schema_node, in_list)
        return self._problem(node, advise(value, str(error.validator), error.validator_value))

    def _problem(self, node: Node, advice: Advice) -> Problem:
        marked = node.get("id") or node
        place = Span(self.path, marked.start, marked.end)
        return Problem("schema", place, advice.message, advice.cure, fix=advice.fix, subject=advice.subject)


def _says_nothing(name: str, choices: Any) -> Advice:
    """`choices` is the schema's list of the keys of which a mapping under `name` needs one."""
    keys = [each["required"][0] for each in choices]
    if name == "steps":
        return Advice("This step does not say what happens.", f"Start it with {listing(keys, 'or')}.")
    cure = f"Add {listing(map(shown, keys), 'or')}."
    if name == "since":
        return Advice("This `since` does not say how long ago.", f"{cure} For any time at all, use `played` instead.")
    return Advice("This names a variable, and says nothing about it.", cure)


def _causes_first(error: "ValidationError") -> tuple[int, bool, bool]:
    """Return a sort key that puts wrong keys first, since they explain the errors beside and below them."""
    return len(error.absolute_path), error.validator != "additionalProperties", "propertyNames" not in error.schema_path
