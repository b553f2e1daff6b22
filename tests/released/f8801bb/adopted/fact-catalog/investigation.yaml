# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# What the case is made of: things witnessed, found or worked out.
# `characters` says whose story a fact belongs to. `typical_confidence` is only advice.
facts:
  - id: investigation.kael_corridor_sighting
    description: "Kael turned up in the maintenance corridors at an odd time."
    characters: [detective]
    typical_confidence: [suspects]

  - id: investigation.kael_corridor_meeting
    description: "Outside his shift, Kael seemed to be meeting somebody in B-7."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_of]

  - id: investigation.kael_unknown_contact
    description: "Whoever Kael met in B-7 is a stranger, and none of the usual crew."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_of]

  - id: investigation.kael_ring_membership
    description: "The ring counts Kael as one of its own."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_details]

  - id: investigation.naia_lattice_condition
    description: "Naia's lattice is failing, and she is the one who needs the medical parts."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: investigation.kael_exit_attempt
    description: "Kael is working on getting out of the ring."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: investigation.manifest_discrepancy
    description: "The cargo paperwork does not add up."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_of]

  - id: investigation.cargo_anomaly
    description: "One shipment is not the container, weight or route that it should be."
    characters: [detective]
    typical_confidence: [suspects]

  - id: investigation.container_delay
    description: "One container has sat in temporary storage for too long."
    characters: [smuggler]
    typical_confidence: [suspects]

  - id: investigation.shift_mismatch
    description: "The people at work are not those on the shift records, so somebody is covering."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]

  - id: investigation.voss_ring_involvement
    description: "Voss writes the roster around the ring's deliveries."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: investigation.ring_leadership
    description: "Who leads the ring."
    characters: [smuggler, detective]

  - id: investigation.torek_spending_pattern
    description: "Torek spends more than he can afford."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]

  - id: investigation.drin_inspection_pattern
    description: "Drin passes containers with hardly a look."
    characters: [detective]
    typical_confidence: [knows_of]

  - id: investigation.drin_gambling_debt
    description: "Drin owes money from gambling, which gives somebody a hold on him."
    characters: [detective]
    typical_confidence: [knows_details]

  - id: investigation.oversight_gap_pattern
    description: "The lapses in inspection were planned."
    characters: [detective]
    typical_confidence: [knows_of, knows_details]

  - id: investigation.surveillance_gaps
    description: "Which stretches of the service passages no lens covers."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: investigation.corridor_regular_use
    description: "Smugglers use the maintenance corridors as a matter of routine."
    characters: [detective]
    typical_confidence: [knows_of]

  - id: investigation.renn_courier_role
    description: "Renn does the ring's legwork, one parcel at a time."
    characters: [detective]
    typical_confidence: [knows_of]

  - id: investigation.smuggling_route
    description: "The way that the goods take across the station."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: investigation.ring_existence
    description: "The oddities at Sova add up to a smuggling operation."
    characters: [detective]
    typical_confidence: [suspects, knows_of]

  - id: investigation.sera_evidence_held
    description: "Sera has evidence about the manifests, and has chosen not to report it."
    characters: [detective]
    typical_confidence: [suspects, knows_details]
