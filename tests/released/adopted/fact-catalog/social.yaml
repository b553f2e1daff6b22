# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# Where the character stands.
facts:
  - id: social.bar_regular_status
    description: "Lera pours without asking, and nobody looks up at the door."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]
    external: true
