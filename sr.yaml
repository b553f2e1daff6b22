# yaml-language-server: $schema=schemas/sr.schema.json
rules:
  # A line that needs a fact nobody can learn stops the commit.
  unobtainable-fact: error
  # So does one that needs a fact which nothing grants, unless the catalog marks it `external`.
  unsourced-fact: error
  # Lines that outstay their moment, or can be lost for good. Each is only an info until it is named here.
  stale-lie: warning
  missable-line: warning
  replaying-thought: warning
  # Slips in the prose, and translations that a rewording has left behind.
  broken-placeholder: warning
  speaks-of-self: warning
  stale-translation: warning
  # misspelling: warning  # needs the extra `spelling`

vocabulary:
  # Triggers of this story's own, raised by content/events.yaml.
  triggers: [find_evidence, work_it_out]

# What the game implements. `all` assumes that it reads everything sr plays, and `build` that it
# loads what `sr build` writes. If it reads less, list its features here (`[]` for none), and lint
# holds you to them.
game: {reads: all, loads: build}
