# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# What other people are to each other. Their standing with the player is not a fact:
# gate on it with `relationship`.
facts:
  - id: relationship.kael_naia_connection
    description: "Kael and Naia share a home and a life."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: relationship.ring_membership
    description: "Names can be put to the people in the ring."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: relationship.trust_network
    description: "Who in the crew would cover for whom, and who would not."
    characters: [smuggler]
    typical_confidence: [knows_details]
