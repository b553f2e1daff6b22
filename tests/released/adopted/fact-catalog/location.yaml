# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# Places, and what they are good for.
facts:
  - id: location.corridor_b7_restricted
    description: "It takes a pass to get into B-7."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]

  - id: location.corridor_b7_drop_site
    description: "Parcels wait for collection behind a wall panel in B-7."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: location.maintenance_corridors_access
    description: "How to cross the district by the service passages without getting lost."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: location.bay4_sealed
    description: "There is tape across Bay 4, and no reason posted."
    characters: [smuggler, detective]
    typical_confidence: [suspects]

  - id: location.span_gate_schedule_gap
    description: "For eleven minutes between gate cycles, nothing is logged."
    characters: [smuggler]
    typical_confidence: [knows_details]
