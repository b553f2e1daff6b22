# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# Places, and what they are good for.
facts:
  - id: location.corridor_b7_restricted
    description: "It takes a pass to get into B-7."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]

  - id: location.corridor_b7_drop_site
    description: "The ring makes drops in B-7."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: location.maintenance_corridors_access
    description: "How to cross the district by the service passages without getting lost."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: location.bay4_sealed
    description: "Bay 4 has been closed off."
    characters: [smuggler, detective]
    typical_confidence: [suspects]

  - id: location.span_gate_schedule_gap
    description: "A gap in the span gate's timetable lets a drop go unseen."
    characters: [smuggler]
    typical_confidence: [knows_details]
