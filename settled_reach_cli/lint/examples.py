"""The pieces of YAML that the rules' examples are put together from. Each is whole rows, so they join with `+`."""

PILOT = "role: pilot\nlines:\n"
DETECTIVE = "character: detective\nlines:\n"
ONCE = "    once: true\n"
ADA = """\
npcs:
  - id: npc:ada
    name: Ada
    role: pilot
"""
GATE_SHUT = """\
facts:
  - id: world.gate_shut
    description: The gate is shut.
"""
GATE_OPEN = """\
  - id: world.gate_open
    description: The gate is open.
"""
CONTRADICTS = "    contradicts: [world.gate_shut]\n"
HELLO_IN_GERMAN = """\
msgctxt "pilot_hello"
msgid "Mind the step."
msgstr "Vorsicht, Stufe."
"""


def says(name: str, text: str, access: str = "public", situation: str = "routine") -> str:
    return f'  - id: {name}\n    text: "{text}"\n    access: [{access}]\n    situation: [{situation}]\n'


def thinks(name: str, text: str, trigger: str = "time_idle") -> str:
    return f'  - id: {name}\n    text: "{text}"\n    trigger: {trigger}\n'


def prerequisite(row: str) -> str:
    return f"    prerequisites:\n      {row}\n"


def needing(level: str, fact: str = "world.gate_shut") -> str:
    return prerequisite(f"facts: [{{fact_id: {fact}, min_confidence: {level}}}]")


def granting(level: str, fact: str = "world.gate_shut") -> str:
    return f"    grants: [{{fact_id: {fact}, confidence: {level}}}]\n"


HELLO = PILOT + says("pilot_hello", "Mind the step.")
QUIET_NIGHT = thinks("idle", "Quiet night.")
QUIET_GATE = thinks("idle_gate", "Quiet, with the gate shut.")
