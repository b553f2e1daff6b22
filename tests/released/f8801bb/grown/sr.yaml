# yaml-language-server: $schema=schemas/sr.schema.json
rules:
  # A line that needs a fact nobody can learn stops the commit.
  unobtainable-fact: error
  # So does a needed fact that nothing grants. Mark it `external: true` if game code does.
  unsourced-fact: error
  # Lines that outstay the story, or that the player can lose by waiting.
  stale-lie: warning
  missable-line: warning
  replaying-thought: warning
  # Slips in the prose, and translations that a rewording has left behind.
  broken-placeholder: warning
  speaks-of-self: warning
  stale-translation: warning
  # misspelling: warning  # needs the extra `spelling`

# List what the game fills in, and lint catches a slip such as {palyer}.
# vocabulary: {placeholders: [player]}

# What the game implements. `all` assumes that it reads everything sr plays, and `build` that it
# loads what `sr build` writes. If it reads less, list its features here (`[]` for none), and lint
# holds you to them.
game: {reads: all, loads: build}
