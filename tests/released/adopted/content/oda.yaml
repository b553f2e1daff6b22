- id: oda_scales
  text: "The scales are honest. It's the crates that lie."
  role: weigher
  location: quay
  access: [public]
  situation: [routine]

- id: oda_ring
  text: "So you've heard. Then you know not to ask."
  role: weigher
  location: quay
  access: [peer]
  situation: [routine]
  prerequisites:
    facts: [{fact_id: contraband.ring_exists, min_confidence: knows_of}]
    relationship: {target: "npc:oda-brandt", state: known}
