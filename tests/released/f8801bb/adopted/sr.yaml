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

# For the game's engineer: keep in `reads` only what the game implements, and say whether it loads
# these files (`source`) or what `sr build` writes (`build`). Then uncomment it, and lint holds
# writers to it.
# The content uses these features:
#   dialogue_prerequisites (1 line): `prerequisites` on dialogue
#   once (1 line): `once`
# game: {reads: [dialogue_prerequisites, once], loads: source}
