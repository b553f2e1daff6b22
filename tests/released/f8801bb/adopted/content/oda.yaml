role: chandler
lines:
  - id: oda_hello
    text: "Rope is by the fathom, advice is free."
    access: public
    situation: [routine]
    once: true
  - id: oda_rope
    text: "Still raining, still selling rope."
    access: [public]
    situation: [routine]
  - id: oda_ring
    text: "So you know about the night cargo."
    access: [public]
    situation: [routine]
    prerequisites:
      facts: [{fact_id: contraband.ring_exists, min_confidence: knows_of}]
