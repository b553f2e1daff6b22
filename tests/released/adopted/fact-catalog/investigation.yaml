# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# What the case is made of: things witnessed, found or worked out.
# `characters` says whose story a fact belongs to. `typical_confidence` is only advice.
facts:
  - id: investigation.kael_corridor_sighting
    description: "Kael turned up in the service passages at an hour when he had no work there."
    characters: [detective]
    typical_confidence: [suspects]

  - id: investigation.kael_corridor_meeting
    description: "Kael left the floor to keep an appointment in B-7."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_of]

  - id: investigation.kael_unknown_contact
    description: "Kael's appointment was with a woman who is on nobody's crew list."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_of]

  - id: investigation.kael_ring_membership
    description: "The ring counts Kael as one of its own."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_details]

  - id: investigation.naia_lattice_condition
    description: "Naia is losing words and minutes to a failing implant, and stolen clinic parts keep it going."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: investigation.kael_exit_attempt
    description: "Kael wants out, and has started paying for it."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: investigation.manifest_discrepancy
    description: "What the paperwork declares and what crosses the dock are two different cargoes."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_of]

  - id: investigation.cargo_anomaly
    description: "One crate is far too heavy for what its label claims."
    characters: [detective]
    typical_confidence: [suspects]

  - id: investigation.container_delay
    description: "A box that should have moved on days ago is still on the holding rack."
    characters: [smuggler]
    typical_confidence: [suspects]

  - id: investigation.shift_mismatch
    description: "The clock shows people at work who are not in the building."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]

  - id: investigation.voss_ring_involvement
    description: "Voss writes the roster around the ring's deliveries."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: investigation.ring_leadership
    description: "The ring takes its orders from the hub office."
    characters: [smuggler, detective]

  - id: investigation.torek_spending_pattern
    description: "Torek's bar bill has outgrown a guard's wage."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]

  - id: investigation.drin_inspection_pattern
    description: "Drin stamps certain crates without breaking stride."
    characters: [detective]
    typical_confidence: [knows_of]

  - id: investigation.drin_gambling_debt
    description: "Drin lost heavily at cards, and whoever holds his markers holds him."
    characters: [detective]
    typical_confidence: [knows_details]

  - id: investigation.oversight_gap_pattern
    description: "The lapses in checking keep to a timetable."
    characters: [detective]
    typical_confidence: [knows_of, knows_details]

  - id: investigation.surveillance_gaps
    description: "Which stretches of the service passages no lens covers."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: investigation.corridor_regular_use
    description: "The wear on the passage floors comes from months of loaded trolleys."
    characters: [detective]
    typical_confidence: [knows_of]

  - id: investigation.renn_courier_role
    description: "Renn does the ring's legwork, one parcel at a time."
    characters: [detective]
    typical_confidence: [knows_of]

  - id: investigation.smuggling_route
    description: "Every stop the goods make between the gate and the buyer."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: investigation.ring_existence
    description: "The oddities at Sova add up to one organised business."
    characters: [detective]
    typical_confidence: [suspects, knows_of]

  - id: investigation.sera_evidence_held
    description: "Sera has scans that would prove the fraud, and has chosen not to file them."
    characters: [detective]
    typical_confidence: [suspects, knows_details]

  # The stories people tell. A character who holds both sides of a `contradicts` notices.
  - id: investigation.kael_dock_alibi
    description: "Kael spent the whole of second shift on the loading floor."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]
    contradicts: [investigation.kael_corridor_sighting, investigation.kael_corridor_meeting]

  - id: investigation.kael_lone_errand
    description: "Kael went to B-7 by himself, to see to a leaking seal."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]
    contradicts: [investigation.kael_unknown_contact]

  - id: investigation.scales_faulty
    description: "The weights disagree because the dock scales are worn out."
    characters: [detective]
    typical_confidence: [knows_of]
    contradicts: [investigation.scales_sound]

  - id: investigation.scales_sound
    description: "The dock scales are true to the gram."
    characters: [detective]
    typical_confidence: [knows_of]
