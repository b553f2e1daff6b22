# yaml-language-server: $schema=../schemas/content.schema.json
# Things seen, found or worked out. An event teaches its `grants`, then raises its `trigger`.
events:
  # Kael's story. Each step needs what an earlier one taught: sr graph --to
  # investigation.kael_exit_attempt
  - id: kael_arrives_late
    description: "Kael comes through the gate a quarter of an hour after his card did."
    source: observation
    trigger: observe_anomaly
    grants:
      - {fact_id: investigation.shift_mismatch, confidence: suspects}
    effects:
      entity_attributes: {entity: kael, key: behavior_flags, value: late_arrival}
      entities: {entity: kael, confidence: knows_of}

  - id: kael_checks_his_lattice
    description: "Kael stops in the middle of a lift to listen for a message."
    source: observation
    characters: [smuggler]
    trigger: observe_anomaly
    prerequisites:
      facts:
        - {fact_id: investigation.shift_mismatch, min_confidence: suspects}
    grants:
      - {fact_id: behavioral.kael_behavioral_change, confidence: knows_of}
    effects:
      entity_attributes: {entity: kael, key: behavior_flags, value: lattice_checking}

  - id: read_the_roster
    description: "The board puts Kael on the floor all shift, and the smuggler takes it as read."
    source: inference
    characters: [smuggler]
    trigger: work_it_out
    grants:
      - {fact_id: investigation.kael_dock_alibi, confidence: knows_of}

  - id: glimpse_kael_in_b7
    description: "Kael is waiting at the second bend of B-7, on a day with no delivery."
    source: observation
    characters: [smuggler]
    trigger: observe_anomaly
    prerequisites:
      facts:
        - {fact_id: behavioral.kael_behavioral_change, min_confidence: suspects}
    grants:
      - {fact_id: investigation.kael_corridor_meeting, confidence: knows_of}

  - id: see_kael_in_b7
    description: "Halfway through second shift, Kael crosses the far end of B-7."
    source: observation
    characters: [detective]
    trigger: observe_anomaly
    grants:
      - {fact_id: investigation.kael_corridor_sighting, confidence: suspects}
    effects:
      entities: {entity: kael, confidence: knows_of}

  - id: stake_out_b7
    description: "Two cold hours behind a duct. Kael comes back, and waits for someone."
    source: observation
    characters: [detective]
    trigger: observe_anomaly
    prerequisites:
      facts:
        - {fact_id: investigation.kael_corridor_sighting, min_confidence: suspects}
    grants:
      - {fact_id: investigation.kael_corridor_meeting, confidence: knows_of}

  # Nobody has lied here, so the engine blames nobody. The effects turn Kael amber instead.
  - id: follow_kael
    description: "A woman in a grey coat joins Kael, counts what he gives her, and leaves."
    source: observation
    trigger: observe_anomaly
    prerequisites:
      facts:
        - {fact_id: investigation.kael_corridor_meeting, min_confidence: knows_of}
    grants:
      - {fact_id: investigation.kael_unknown_contact, confidence: knows_of}
    effects:
      relationship: {target: kael, state: person_of_interest}
      entity_attributes: {entity: kael, key: contradiction_flagged, value: meeting_unknown_contact}

  - id: work_out_kaels_exit
    description: "The clinic parts, the nurse and the money turn out to be one story."
    source: inference
    trigger: work_it_out
    prerequisites:
      facts:
        - {fact_id: investigation.naia_lattice_condition, min_confidence: knows_of}
        - {fact_id: contraband.ring_medical_components, min_confidence: knows_of}
    grants:
      - {fact_id: investigation.kael_exit_attempt, confidence: knows_of}

  # The smuggler's working day.
  - id: notice_held_container
    description: "One of the ring's boxes has been left on the holding rack."
    source: observation
    characters: [smuggler]
    trigger: observe_anomaly
    grants:
      - {fact_id: investigation.container_delay, confidence: suspects}

  - id: open_held_container
    description: "Under the usual goods is a tray that nobody ordered."
    source: evidence
    characters: [smuggler]
    trigger: find_evidence
    prerequisites:
      facts:
        - {fact_id: investigation.container_delay, min_confidence: suspects}
    grants:
      - {fact_id: contraband.ring_medical_components, confidence: knows_details}

  - id: notice_moved_camera
    description: "The camera by the boiler hatch is facing a new way."
    source: observation
    characters: [smuggler]
    trigger: observe_anomaly
    prerequisites:
      facts:
        - {fact_id: location.maintenance_corridors_access, min_confidence: knows_of}
    grants:
      - {fact_id: awareness.surveillance_change, confidence: suspects}

  # The paper trail, which ends at Voss.
  - id: weigh_a_crate
    description: "A crate picked at random goes on the scales."
    source: evidence
    characters: [detective]
    trigger: find_evidence
    grants:
      - {fact_id: investigation.cargo_anomaly, confidence: suspects}

  - id: pull_the_manifests
    description: "A year of declarations, read against a year of weights."
    source: evidence
    characters: [detective]
    trigger: find_evidence
    prerequisites:
      facts:
        - {fact_id: investigation.cargo_anomaly, min_confidence: suspects}
    grants:
      - {fact_id: investigation.manifest_discrepancy, confidence: knows_of}

  - id: test_the_scales
    description: "The Commission's reference weight goes on each scale in turn."
    source: evidence
    characters: [detective]
    trigger: find_evidence
    prerequisites:
      facts:
        - {fact_id: investigation.cargo_anomaly, min_confidence: suspects}
    grants:
      - {fact_id: investigation.scales_sound, confidence: knows_of}

  - id: compare_the_rosters
    description: "The duty sheets are laid beside the door logs."
    source: evidence
    characters: [detective]
    trigger: find_evidence
    prerequisites:
      facts:
        - {fact_id: investigation.manifest_discrepancy, min_confidence: knows_of}
    grants:
      - {fact_id: investigation.shift_mismatch, confidence: knows_of}
      - {fact_id: investigation.voss_ring_involvement, confidence: knows_of}

  - id: find_the_ledger
    description: "Voss is at lunch, and the fern's pot has a false bottom."
    source: evidence
    characters: [detective]
    trigger: find_evidence
    prerequisites:
      facts:
        - {fact_id: investigation.shift_mismatch, min_confidence: knows_of}
    grants:
      - {fact_id: investigation.voss_ring_involvement, confidence: knows_details}
      - {fact_id: contraband.supply_chain, confidence: knows_details}

  # The legwork, which ends at the route.
  - id: watch_drin_inspect
    description: "An hour on the gantry, timing Drin."
    source: observation
    characters: [detective]
    trigger: observe_anomaly
    grants:
      - {fact_id: investigation.drin_inspection_pattern, confidence: knows_of}

  - id: search_the_back_room
    description: "Lera's storeroom holds a card table, a cash tin and a list of garnishes with dates."
    source: evidence
    characters: [detective]
    trigger: find_evidence
    prerequisites:
      facts:
        - {fact_id: knowledge.bar_back_room_significance, min_confidence: suspects}
    grants:
      - {fact_id: investigation.drin_gambling_debt, confidence: knows_details}
      - {fact_id: knowledge.ring_bar_operations, confidence: knows_of}

  - id: chart_the_lapses
    description: "Drin's careless moments are plotted against the roster."
    source: inference
    characters: [detective]
    trigger: work_it_out
    prerequisites:
      facts:
        - {fact_id: investigation.drin_inspection_pattern, min_confidence: knows_of}
        - {fact_id: investigation.shift_mismatch, min_confidence: knows_of}
    grants:
      - {fact_id: investigation.oversight_gap_pattern, confidence: knows_of}

  - id: walk_the_corridors
    description: "The service passages, end to end, with a torch and a floor plan."
    source: evidence
    characters: [detective]
    trigger: find_evidence
    prerequisites:
      facts:
        - {fact_id: location.corridor_b7_restricted, min_confidence: knows_of}
    grants:
      - {fact_id: location.maintenance_corridors_access, confidence: knows_of}
      - {fact_id: investigation.surveillance_gaps, confidence: knows_details}
      - {fact_id: investigation.corridor_regular_use, confidence: knows_of}

  - id: find_the_jammer
    description: "Something the size of a thumbnail is clipped behind a dead camera."
    source: evidence
    characters: [detective]
    trigger: find_evidence
    prerequisites:
      facts:
        - {fact_id: investigation.surveillance_gaps, min_confidence: knows_details}
    grants:
      - {fact_id: contraband.severance_tech_presence, confidence: suspects}

  - id: tail_renn
    description: "Renn takes a parcel into B-7 at a run."
    source: observation
    characters: [detective]
    trigger: observe_anomaly
    prerequisites:
      facts:
        - {fact_id: investigation.corridor_regular_use, min_confidence: knows_of}
    grants:
      - {fact_id: investigation.renn_courier_role, confidence: knows_of}
      - {fact_id: location.corridor_b7_drop_site, confidence: knows_details}
    effects:
      relationship: {target: renn, state: person_of_interest}

  - id: open_bay_four
    description: "The warrant turns out to cover tape."
    source: evidence
    characters: [detective]
    trigger: find_evidence
    prerequisites:
      facts:
        - {fact_id: location.bay4_sealed, min_confidence: suspects}
        - {fact_id: world.commission_sova_jurisdiction, min_confidence: knows_of}
    grants:
      - {fact_id: contraband.ring_lattice_components, confidence: knows_details}
      - {fact_id: contraband.ring_medical_components, confidence: knows_details}

  # A timed window. Drin's slip opens it, and twenty minutes later it shuts, whatever the player does.
  - id: follow_the_trolley
    description: "A trolley with a bad wheel squeaks out of Bay 4, along a groove that it has worn to B-7."
    source: observation
    characters: [detective]
    location: dock
    trigger: observe_anomaly
    prerequisites:
      since: {played: drin_cracks, under: 20}
    grants:
      - {fact_id: investigation.corridor_regular_use, confidence: suspects}

  - id: the_trolley_leaves
    description: "Somewhere behind the racks, a squeak dies away."
    characters: [detective]
    automatic: true
    prerequisites:
      since: {played: drin_cracks, at_least: 20}

  - id: draw_the_route
    description: "Everything so far goes onto one sheet of paper."
    source: inference
    characters: [detective]
    trigger: work_it_out
    prerequisites:
      facts:
        - {fact_id: investigation.renn_courier_role, min_confidence: knows_of}
        - {fact_id: investigation.oversight_gap_pattern, min_confidence: knows_of}
    grants:
      - {fact_id: investigation.smuggling_route, confidence: knows_details}
      - {fact_id: investigation.ring_existence, confidence: knows_of}
      - {fact_id: contraband.ring_exists, confidence: knows_of}

  # Around the station.
  - id: torek_buys_a_round
    description: "Torek stands the whole bar a drink from the top shelf."
    source: observation
    trigger: observe_anomaly
    grants:
      - {fact_id: investigation.torek_spending_pattern, confidence: knows_of}

  - id: sera_leaves_the_bar
    description: "For the third night running, Sera goes as Torek comes."
    source: observation
    trigger: observe_anomaly
    grants:
      - {fact_id: behavioral.sera_avoidance_pattern, confidence: knows_of}

  - id: sera_visits_the_stall
    description: "Sera buys a tea, leans on the counter, and pours the tea away."
    source: observation
    trigger: observe_anomaly
    grants:
      - {fact_id: behavioral.sera_kiosk_pattern, confidence: knows_of}

  # A second way to Sera's secret. If she confesses before giving her alibi, it is the only one.
  - id: count_the_scans
    description: "The scanner's own counter is thirty-one ahead of what Sera has filed."
    source: evidence
    characters: [detective]
    trigger: find_evidence
    prerequisites:
      facts:
        - {fact_id: behavioral.sera_kiosk_pattern, min_confidence: knows_of}
    grants:
      - {fact_id: investigation.sera_evidence_held, confidence: knows_details}

  - id: sera_walks_naia_home
    description: "Sera brings Naia to Kael's door. The three of them stop talking when a neighbour passes."
    source: observation
    trigger: observe_conversation
    grants:
      - {fact_id: relationship.kael_naia_connection, confidence: suspects}
    effects:
      entities: {entity: naia, confidence: knows_of}
      pressure: {triangle: worried_partner, cause: observed}
