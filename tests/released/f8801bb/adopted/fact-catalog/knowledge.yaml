# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# How things are done, for those who have been shown.
facts:
  - id: knowledge.ring_routing_knowledge
    description: "Where each of the ring's deliveries goes, and when."
    characters: [smuggler]
    typical_confidence: [knows_details]

  - id: knowledge.ring_bar_operations
    description: "The ring uses The Last Shift, for messages or for cover."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: knowledge.bar_back_room_significance
    description: "The room behind the bar is used for meetings, handovers or storage."
    characters: [detective]
    typical_confidence: [suspects, knows_details]

  - id: knowledge.bar_ring_awareness
    description: "The bar's regulars know about the ring, some more than others."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]

  - id: knowledge.kael_exit_plan
    description: "When Kael means to leave the ring, on what terms, and through whom."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]
