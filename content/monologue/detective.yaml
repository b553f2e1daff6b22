# yaml-language-server: $schema=../../schemas/content.schema.json
# The detective files everything, feelings included, and is behind with the filing.
character: detective
lines:
  # Arriving. The opening rests on starting knowledge, so `once` is what lets the next line be
  # heard.
  - id: detective_opening
    text: "Sova Transit. According to its own paperwork, it ships four tonnes a month more than it receives. I have come to meet the miracle."
    trigger: enter_location
    location: dock
    priority: 7
    prerequisites:
      facts:
        - {fact_id: investigation.manifest_discrepancy, min_confidence: suspects}
    once: true
    tags: [arrival]

  - id: detective_dock
    text: "Work slows by about a fifth as I pass. I could be tracked from orbit by the productivity."
    trigger: enter_location
    location: dock
    priority: 5

  - id: detective_dock_sweep
    text: "A sweep. Ignore the crates. Watch who goes to stand in front of one."
    trigger: enter_location
    location: dock
    priority: 9
    prerequisites:
      facts:
        - {fact_id: awareness.inspection_sweep_active, min_confidence: direct}

  - id: detective_b7
    text: "Authorised staff only, and the door is propped with a spoon."
    trigger: enter_location
    location: corridor_b7
    priority: 5
    prerequisites:
      facts:
        - {fact_id: location.corridor_b7_restricted, min_confidence: knows_of}

  - id: detective_b7_known
    text: "Left, left, duck, third panel. I am starting to move like a suspect."
    trigger: enter_location
    location: corridor_b7
    priority: 6
    prerequisites:
      facts:
        - {fact_id: location.corridor_b7_restricted, min_confidence: knows_of}
        - {fact_id: location.corridor_b7_drop_site, min_confidence: knows_details}
        - {fact_id: location.maintenance_corridors_access, min_confidence: knows_of}

  - id: detective_bar
    text: "Every conversation in the room has just become about the weather. We are indoors, in space."
    trigger: enter_location
    location: last_shift
    priority: 5

  - id: detective_bar_open_secret
    text: "Forty witnesses, each holding one piece and keeping it face down."
    trigger: enter_location
    location: last_shift
    priority: 6
    prerequisites:
      facts:
        - {fact_id: knowledge.bar_ring_awareness, min_confidence: knows_of}

  - id: detective_bar_regular
    text: "Nobody stopped talking. I should record that as an operational gain, and not as being pleased."
    trigger: enter_location
    location: last_shift
    priority: 7
    prerequisites:
      facts:
        - {fact_id: social.bar_regular_status, min_confidence: knows_of}

  - id: detective_booth
    text: "Pencils in order of length. Twelve years, and she has not changed at all."
    trigger: enter_location
    location: scan_booth
    priority: 5

  - id: detective_office
    text: "A clear desk, at a freight hub. The work must be somewhere."
    trigger: enter_location
    location: hub_office
    priority: 5

  # Idle moments follow the case as it firms up.
  - id: detective_idle
    text: "So far I have a feeling and a travel allowance."
    trigger: time_idle
    priority: 3
    prerequisites:
      facts:
        - {fact_id: contraband.ring_exists, min_confidence: suspects}

  - id: detective_idle_parts
    text: "Section nine, unlicensed parts: five years a crate. I used to think the number had been arrived at somehow."
    trigger: time_idle
    priority: 5
    prerequisites:
      facts:
        - {fact_id: contraband.ring_lattice_components, min_confidence: knows_of}
        - {fact_id: world.lattice_regulation_active, min_confidence: knows_details}

  - id: detective_idle_case
    text: "I have the how. The how is the part I enjoy. Next it turns into people."
    trigger: time_idle
    priority: 6
    prerequisites:
      facts:
        - {fact_id: investigation.ring_existence, min_confidence: knows_of}
        - {fact_id: investigation.smuggling_route, min_confidence: knows_of}

  - id: detective_idle_names
    text: "Four names, and only one of them owns a second suit. Start at the top for once."
    trigger: time_idle
    priority: 7
    prerequisites:
      facts:
        - {fact_id: investigation.ring_leadership, min_confidence: knows_of}
        - {fact_id: relationship.ring_membership, min_confidence: knows_of}

  - id: detective_idle_exit
    text: "A man leaving a conspiracy is a witness. A man who has left is a gap in my report. I have had gaps before."
    trigger: time_idle
    priority: 8
    prerequisites:
      facts:
        - {fact_id: investigation.kael_exit_attempt, min_confidence: knows_of}

  - id: detective_idle_plan
    text: "The ship goes at seven on the nineteenth. I find I have put the arrests down for eight."
    trigger: time_idle
    priority: 9
    prerequisites:
      facts:
        - {fact_id: knowledge.kael_exit_plan, min_confidence: knows_details}
    notes: "No wink in it. A clerical observation."

  # The same people the smuggler sees, read another way.
  - id: detective_sees_kael
    text: "Loader, thirties, popular. Popular people are handed things to hold."
    trigger: observe_npc
    npc: kael
    priority: 5

  - id: detective_sees_kael_doubt
    text: "Davan, where he is supposed to be, and making rather a show of it."
    trigger: observe_npc
    npc: kael
    priority: 6
    prerequisites:
      facts:
        - {fact_id: investigation.kael_corridor_sighting, min_confidence: suspects}

  - id: detective_sees_kael_proved
    text: "I could arrest him now. He has just given half his lunch to the boy."
    trigger: observe_npc
    npc: kael
    priority: 8
    prerequisites:
      played: [sera_hands_over]
      facts:
        - {fact_id: investigation.kael_ring_membership, min_confidence: suspects}

  - id: detective_sees_sera
    text: "Sera. One person here whose statements I need not check. It is like sitting down."
    trigger: observe_npc
    npc: sera
    priority: 5

  - id: detective_sees_sera_hiding
    text: "One man she won't stand near and one subject she won't sit through. She is keeping something, and it is on paper."
    trigger: observe_npc
    npc: sera
    priority: 6
    prerequisites:
      facts:
        - {fact_id: behavioral.sera_avoidance_pattern, min_confidence: knows_of}
        - {fact_id: behavioral.sera_topic_deflection, min_confidence: knows_of}
    grants:
      - {fact_id: investigation.sera_evidence_held, confidence: suspects}

  - id: detective_sees_sera_amber
    text: "I have started a page for her. I put it at the back, as if that helped."
    trigger: observe_npc
    npc: sera
    priority: 8
    prerequisites:
      relationship: {target: sera, state: person_of_interest}
    tags: [friend-arc]

  - id: detective_sees_voss
    text: "He greeted a man behind him without turning round. The picture glass is angled at the door."
    trigger: observe_npc
    npc: voss
    priority: 5
    grants:
      - {fact_id: behavioral.voss_awareness, confidence: suspects}

  - id: detective_sees_voss_watching
    text: "He knows where everyone is because he put them there. I wonder where he has put me."
    trigger: observe_npc
    npc: voss
    priority: 6
    prerequisites:
      facts:
        - {fact_id: behavioral.voss_awareness, min_confidence: suspects}
        - {fact_id: investigation.voss_ring_involvement, min_confidence: knows_of}

  - id: detective_sees_naia
    text: "Exhibit A is mending a lamp."
    trigger: observe_npc
    npc: naia
    priority: 6
    prerequisites:
      facts:
        - {fact_id: investigation.naia_lattice_condition, min_confidence: knows_of}

  - id: detective_meets_someone
    text: "A new name. Leave half a page. They always turn out to need half a page."
    trigger: new_entity
    priority: 5
    once: true

  # Events raise these.
  - id: detective_anomaly
    text: "Probably nothing. I keep a list of those, and it has convicted eleven people."
    trigger: observe_anomaly
    priority: 1
    tags: [environmental]

  # The smuggler sees this too, and worries about a friend. The detective sees a clock.
  - id: detective_kael_late
    text: "His card arrived fifteen minutes before he did. I should like to meet whoever it travels with."
    trigger: observe_anomaly
    priority: 5
    prerequisites:
      facts:
        - {fact_id: investigation.shift_mismatch, min_confidence: suspects}
      entity_attributes:
        - {entity: kael, key: behavior_flags, value: late_arrival}
    once: true

  - id: detective_torek_flush
    text: "That round was nine days of a grade-four salary. He did not look at the total."
    trigger: observe_anomaly
    priority: 4
    prerequisites:
      facts:
        - {fact_id: investigation.torek_spending_pattern, min_confidence: knows_of}
    once: true

  - id: detective_drin_stamps
    text: "Six minutes on a crate of towels, four seconds on the next. He is only lazy about the blue ones."
    trigger: observe_anomaly
    priority: 4
    prerequisites:
      facts:
        - {fact_id: investigation.drin_inspection_pattern, min_confidence: knows_of}
    once: true

  - id: detective_sera_leaves
    text: "Lintar comes in, Sera remembers an errand. She has never in her life forgotten one."
    trigger: observe_anomaly
    priority: 4
    prerequisites:
      facts:
        - {fact_id: behavioral.sera_avoidance_pattern, min_confidence: knows_of}
    once: true

  - id: detective_sera_tea
    text: "Ten past three, the tea stall, one hand under the counter. She doesn't like tea."
    trigger: observe_anomaly
    priority: 4
    prerequisites:
      facts:
        - {fact_id: behavioral.sera_kiosk_pattern, min_confidence: knows_of}
    once: true

  - id: detective_renn_runs
    text: "In with a parcel, out without, and leaning the other way. I must get fitter or find an older suspect."
    trigger: observe_anomaly
    priority: 5
    prerequisites:
      facts:
        - {fact_id: investigation.renn_courier_role, min_confidence: knows_of}
    once: true

  - id: detective_kael_in_b7
    text: "A loader, a long way from anything to load."
    trigger: observe_anomaly
    location: corridor_b7
    priority: 6
    prerequisites:
      facts:
        - {fact_id: investigation.kael_corridor_sighting, min_confidence: suspects}
    once: true

  - id: detective_kael_waits
    text: "Second time at the same bend, and he has combed his hair. An appointment."
    trigger: observe_anomaly
    priority: 7
    prerequisites:
      facts:
        - {fact_id: investigation.kael_corridor_meeting, min_confidence: knows_of}
    once: true

  - id: detective_kael_contact
    text: "She is on no crew list, and the money went from him to her. Smugglers are generally paid, not billed."
    trigger: observe_anomaly
    priority: 9
    prerequisites:
      relationship: {target: kael, state: person_of_interest}
      facts:
        - {fact_id: investigation.kael_corridor_meeting, min_confidence: knows_of}
        - {fact_id: investigation.kael_unknown_contact, min_confidence: knows_of}
    once: true

  - id: detective_heavy_crate
    text: "Pillows, two hundred and six kilos. One would wake up rested or not at all."
    trigger: find_evidence
    priority: 4
    prerequisites:
      facts:
        - {fact_id: investigation.cargo_anomaly, min_confidence: suspects}
    once: true

  - id: detective_manifests
    text: "Thirty-one errors, all in the same direction. Honest mistakes have less team spirit."
    trigger: find_evidence
    priority: 5
    prerequisites:
      facts:
        - {fact_id: investigation.manifest_discrepancy, min_confidence: knows_of}
    once: true

  - id: detective_scales
    text: "Correct to the gram. The first wholly reliable witness I have met here."
    trigger: find_evidence
    priority: 6
    prerequisites:
      facts:
        - {fact_id: investigation.scales_sound, min_confidence: knows_of}
    once: true

  - id: detective_rosters
    text: "Every heavy night, a late change to the roster, and the same small, well-mannered initial."
    trigger: find_evidence
    priority: 6
    prerequisites:
      facts:
        - {fact_id: investigation.shift_mismatch, min_confidence: knows_of}
        - {fact_id: investigation.voss_ring_involvement, min_confidence: knows_of}
    once: true

  - id: detective_ledger
    text: "Under the fern. Dates, weights, depot, shares. He could not bear for it not to add up somewhere."
    trigger: find_evidence
    priority: 8
    prerequisites:
      facts:
        - {fact_id: investigation.voss_ring_involvement, min_confidence: knows_details}
        - {fact_id: contraband.supply_chain, min_confidence: knows_details}
    once: true

  - id: detective_worn_floor
    text: "A disused passage with a shine on the floor. The trolley marks go wherever the cameras don't."
    trigger: find_evidence
    priority: 4
    prerequisites:
      facts:
        - {fact_id: investigation.corridor_regular_use, min_confidence: knows_of}
    once: true

  - id: detective_jammer
    text: "No maker's mark, and beautiful soldering. I have seen one before, in a Severance file I was asked to give back."
    trigger: find_evidence
    priority: 5
    prerequisites:
      facts:
        - {fact_id: contraband.severance_tech_presence, min_confidence: suspects}
    once: true

  - id: detective_bay_four
    text: "Upgrades, upgrades, upgrades, and one box from a neurology ward. Somebody here is not doing it for the money."
    trigger: find_evidence
    priority: 5
    prerequisites:
      facts:
        - {fact_id: contraband.ring_medical_components, min_confidence: knows_details}
    once: true

  - id: detective_markers
    text: "Drin's notes of hand, in date order. You can watch the signature lose hope."
    trigger: find_evidence
    priority: 5
    prerequisites:
      facts:
        - {fact_id: investigation.drin_gambling_debt, min_confidence: knows_details}
        - {fact_id: knowledge.ring_bar_operations, min_confidence: knows_of}
    once: true

  - id: detective_timetable
    text: "Negligence, every Tuesday and Friday, at ten past two."
    trigger: work_it_out
    priority: 5
    prerequisites:
      facts:
        - {fact_id: investigation.oversight_gap_pattern, min_confidence: knows_of}
    once: true

  - id: detective_route
    text: "Gate, bay, hatch, panel, bar. Drawn out, it is the only efficient thing on the station."
    trigger: work_it_out
    priority: 6
    prerequisites:
      facts:
        - {fact_id: investigation.ring_existence, min_confidence: knows_of}
    once: true

  - id: detective_works_it_out
    text: "Ward stock for her, cash for a ship's nurse. I have been building a case against a man packing."
    trigger: work_it_out
    priority: 8
    prerequisites:
      facts:
        - {fact_id: investigation.kael_exit_attempt, min_confidence: knows_of}

  # A contradiction is about whoever is blamed for it.
  - id: detective_contradiction
    text: "Two entries, and they cannot both stay. Pencil, from now on."
    trigger: knowledge_contradiction
    priority: 3

  - id: detective_sera_lied
    text: "Bell to bell. She even gave me the pallet. Sera, who corrects the time on birthday cards."
    trigger: knowledge_contradiction
    npc: sera
    priority: 9
    prerequisites:
      facts:
        - {fact_id: investigation.kael_dock_alibi, min_confidence: suspects}
        - {fact_id: investigation.kael_corridor_sighting, min_confidence: suspects}
    tags: [contradiction, friend-arc]
    notes: "Starts as a case note and does not stay one."

  - id: detective_voss_lied
    text: "The scales are in perfect health. He has been slandering the furniture."
    trigger: knowledge_contradiction
    npc: voss
    priority: 8
    prerequisites:
      facts:
        - {fact_id: investigation.scales_faulty, min_confidence: suspects}
        - {fact_id: investigation.scales_sound, min_confidence: suspects}

  - id: detective_after_confronting
    text: "Write it down now, before it improves."
    trigger: post_confrontation
    priority: 4

  - id: detective_after_confronting_voss
    text: "Not a flicker. But he never asked what I thought he had done."
    trigger: post_confrontation
    npc: voss
    priority: 6

  - id: detective_after_confronting_sera
    text: "A full admission in under a minute. My best result this year. I would like to go and lie down."
    trigger: post_confrontation
    npc: sera
    priority: 6
    tags: [friend-arc]

  - id: detective_after_sera_hedges
    text: "Every word accurate. It is remarkable how much room that leaves."
    trigger: post_conversation
    npc: sera
    priority: 6
    prerequisites:
      facts:
        - {fact_id: investigation.sera_evidence_held, min_confidence: suspects}

  - id: detective_overhears
    text: "Hearsay. Inadmissible, and usually right."
    trigger: overhear
    priority: 3

  - id: detective_sees_talk
    text: "Ninety seconds, no smiling, and they leave by different doors."
    trigger: observe_conversation
    priority: 3
