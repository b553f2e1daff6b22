# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# What is going on right now. `external: true` marks a fact that the game's own code can grant.
facts:
  - id: awareness.detective_presence
    description: "The Commission has a detective at work on Sova."
    characters: [smuggler]
    typical_confidence: [knows_of]

  - id: awareness.detective_investigating_ring
    description: "The detective came for the ring, and this is no ordinary audit."
    characters: [smuggler]
    typical_confidence: [knows_details]

  - id: awareness.commission_audit_scheduled
    description: "The auditors have named their day."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]

  - id: awareness.ring_route_compromise
    description: "The usual way through may no longer be safe."
    characters: [smuggler]
    typical_confidence: [suspects, knows_of]

  - id: awareness.surveillance_change
    description: "The corridors are not watched in the way that they were."
    characters: [smuggler]
    typical_confidence: [suspects]

  - id: awareness.ring_tension_escalation
    description: "Nerves in the ring are getting worse."
    characters: [smuggler]
    typical_confidence: [suspects, knows_of]

  - id: awareness.inspection_sweep_active
    description: "Inspectors are making a sweep this minute."
    characters: [smuggler, detective]
    typical_confidence: [direct]
    external: true
