# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# What other people are to each other. Their standing with the player is not a fact:
# gate on it with `relationship`.
facts:
  - id: relationship.kael_naia_connection
    description: "Kael and Naia are a couple."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: relationship.ring_membership
    description: "Names can be put to the people in the ring."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: relationship.trust_network
    description: "Which of the ring's members trust each other."
    characters: [smuggler]
    typical_confidence: [knows_details]
