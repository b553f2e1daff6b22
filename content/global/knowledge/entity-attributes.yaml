# yaml-language-server: $schema=../../../schemas/content.schema.json
# What a character can notice about a person. List a key's values, and lint catches a misspelt one.
attributes:
  - key: behavior_flags
    values: [avoidance, late_arrival, lattice_checking]
