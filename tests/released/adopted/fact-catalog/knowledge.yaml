# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# How things are done, for those who have been shown.
facts:
  - id: knowledge.ring_routing_knowledge
    description: "Where each delivery goes, when, and what to do if it is late."
    characters: [smuggler]
    typical_confidence: [knows_details]

  - id: knowledge.ring_bar_operations
    description: "The ring's messages cross the counter at The Last Shift."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: knowledge.bar_back_room_significance
    description: "More than cards changes hands behind Lera's storeroom door."
    characters: [detective]
    typical_confidence: [suspects, knows_details]

  - id: knowledge.bar_ring_awareness
    description: "Most of Lera's customers know a little, and take care to know no more."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]

  - id: knowledge.kael_exit_plan
    description: "Two berths on a hospital ship, leaving the morning of the audit."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]
