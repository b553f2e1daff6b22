location: dock
role: dock-worker
lines:
  - {id: dock_d_001, text: "Mind the cable.", access: [public], situation: [routine]}
  - id: dock_d_002
    text: "You know which crate."
    access: [public]
    situation: [routine]
    once: true
    prerequisites:
      facts: [{fact_id: contraband.ring_exists, min_confidence: knows_of}]
