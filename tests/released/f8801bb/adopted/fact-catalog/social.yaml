# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# Where the character stands.
facts:
  - id: social.bar_regular_status
    description: "The Last Shift knows and trusts the character as one of its regulars."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]
    external: true
