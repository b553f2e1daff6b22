"""The format's keys, for code that reads raw text and so has no place in the schema to look at."""

from settled_reach_cli.loading.schema.validator import DEFAULT_KEYS, SECTIONS

PROSE_KEYS = ("text", "notes", "description")
TOP_KEYS = frozenset({*SECTIONS, *DEFAULT_KEYS, "scenario", "description", "engine", "seed"})
ITEM_KEYS = frozenset(
    "id text notes access situation trust mood topic tags prerequisites npc role location character grants "
    "effects lie once outcome speaker trigger priority facts relationship entity_attributes fact_id min_confidence "
    "confidence target state description characters typical_confidence contradicts external source".split()
)
