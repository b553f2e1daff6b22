# yaml-language-server: $schema=schemas/sr.schema.json

# What the game implements. Its engineer keeps this, and sr answers for the game that it describes.
# reads: the features that the game has so far. `sr lint` names any that the story uses and the game lacks.
# loads: `source` if the game loads these very files, or `build` if it loads what `sr build` writes.
game: {reads: [], loads: source}

# List what the game fills in, and lint catches a slip such as {palyer}.
# vocabulary: {placeholders: [player]}
