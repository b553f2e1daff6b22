# yaml-language-server: $schema=../../schemas/content.schema.json
# The smuggler counts exits and favours, and would deny being fond of anyone.
# Of the thoughts that fit, the highest priority plays. Give a tighter gate a higher number.
character: smuggler
lines:
  # Arriving. The opening needs no gate: the smuggler starts out knowing the trade.
  - id: smuggler_opening
    text: "Nine hundred crates a day through Sova. All I ask is that nobody gets curious about three."
    trigger: enter_location
    location: dock
    priority: 7
    once: true
    tags: [arrival, operational]

  - id: smuggler_dock
    text: "Coolant, wet rope, burnt coffee. Smells like an alibi."
    trigger: enter_location
    location: dock
    priority: 5

  - id: smuggler_dock_sealed_bay
    text: "Tape on Bay 4. Ours or theirs? We buy it from the same man."
    trigger: enter_location
    location: dock
    priority: 6
    prerequisites:
      facts:
        - {fact_id: location.bay4_sealed, min_confidence: suspects}

  - id: smuggler_dock_sweep
    text: "Crowbars out. Pick up something dull and carry it somewhere."
    trigger: enter_location
    location: dock
    priority: 9
    prerequisites:
      facts:
        - {fact_id: awareness.inspection_sweep_active, min_confidence: direct}

  - id: smuggler_b7
    text: "Third panel, knee height. Don't look at it. Nobody looks at a wall."
    trigger: enter_location
    location: corridor_b7
    priority: 5
    prerequisites:
      facts:
        - {fact_id: location.corridor_b7_drop_site, min_confidence: knows_details}

  - id: smuggler_b7_unseen
    text: "Thirty paces where I don't exist. Most restful part of my day."
    trigger: enter_location
    location: corridor_b7
    priority: 6
    prerequisites:
      facts:
        - {fact_id: location.corridor_b7_drop_site, min_confidence: knows_details}
        - {fact_id: investigation.surveillance_gaps, min_confidence: knows_details}

  - id: smuggler_office
    text: "The visitor's chair is an inch lower than his. I know who sawed it."
    trigger: enter_location
    location: hub_office
    priority: 5

  # Knowledge fades a level a minute. The same doorway gets a different thought once the news is
  # stale.
  - id: smuggler_bar
    text: "Two doors, one Lera. Safest room on the station."
    trigger: enter_location
    location: last_shift
    priority: 5

  - id: smuggler_bar_stale
    text: "The chairs have all moved. Whole evening's been said without me, and I'll have to buy it back a glass at a time."
    trigger: enter_location
    location: last_shift
    priority: 6
    prerequisites:
      facts:
        - {fact_id: investigation.torek_spending_pattern, min_confidence: suspects}

  - id: smuggler_bar_fresh
    text: "Torek's still buying. Might as well wear the envelope as a hat."
    trigger: enter_location
    location: last_shift
    priority: 7
    prerequisites:
      facts:
        - {fact_id: investigation.torek_spending_pattern, min_confidence: knows_of}

  # Idle moments.
  - id: smuggler_idle
    text: "Thirty months on the list, or Thursday from me. I sleep all right."
    trigger: time_idle
    priority: 3
    prerequisites:
      facts:
        - {fact_id: world.unlicensed_lattice_demand, min_confidence: knows_of}

  - id: smuggler_idle_new_route
    text: "Longer way round. More doors, more people who hold doors."
    trigger: time_idle
    priority: 4
    prerequisites:
      facts:
        - {fact_id: investigation.smuggling_route, min_confidence: knows_details}

  - id: smuggler_idle_detective
    text: "One detective. One's worse than ten. Ten get in each other's way."
    trigger: time_idle
    priority: 5
    prerequisites:
      facts:
        - {fact_id: awareness.detective_presence, min_confidence: knows_of}

  - id: smuggler_idle_drop
    text: "Tonight, and eleven minutes to do it in. Eat something. Nobody ever ran well on nerves."
    trigger: time_idle
    priority: 6
    prerequisites:
      facts:
        - {fact_id: contraband.drop_tonight, min_confidence: knows_details}
        - {fact_id: location.span_gate_schedule_gap, min_confidence: knows_of}

  - id: smuggler_idle_crew
    text: "Still deciding about me, are they. Sensible. So am I."
    trigger: time_idle
    priority: 7
    prerequisites:
      facts:
        - {fact_id: relationship.trust_network, min_confidence: knows_details}

  - id: smuggler_idle_plan
    text: "Audit morning. Somebody ought to drop a pallet about then, on the far side of the dock. I've always been clumsy."
    trigger: time_idle
    priority: 9
    prerequisites:
      facts:
        - {fact_id: knowledge.kael_exit_plan, min_confidence: knows_details}

  # One sight, revealed by stages. `npc` limits a thought to triggers about that person.
  - id: smuggler_sees_kael
    text: "Kael, explaining something to a crate. All's well."
    trigger: observe_npc
    npc: kael
    priority: 5

  - id: smuggler_sees_kael_jumpy
    text: "Hand to the ear again. Whoever he's hoping for, they're making him sweat for it."
    trigger: observe_npc
    npc: kael
    priority: 6
    prerequisites:
      entity_attributes:
        - {entity: kael, key: behavior_flags, value: lattice_checking}
    tags: [tell, friend-arc]

  - id: smuggler_sees_kael_doubt
    text: "Same walk, same whistle. I keep looking for the join."
    trigger: observe_npc
    npc: kael
    priority: 7
    prerequisites:
      facts:
        - {fact_id: investigation.kael_corridor_meeting, min_confidence: suspects}
    tags: [friend-arc]

  - id: smuggler_sees_kael_leaving
    text: "He's showing Renn how to do the straps. Slowly. Twice."
    trigger: observe_npc
    npc: kael
    priority: 9
    prerequisites:
      relationship: {target: kael, state: friendly}
      played: [kael_confides]
    tags: [friend-arc]
    notes: "The smuggler understands what the lesson is for."

  - id: smuggler_sees_sera
    text: "Venn. Sees through boxes all day. I try not to stand too still."
    trigger: observe_npc
    npc: sera
    priority: 5

  - id: smuggler_sees_sera_knowing
    text: "She could sink us with one form. So what's she waiting for, a pen?"
    trigger: observe_npc
    npc: sera
    priority: 6
    prerequisites:
      facts:
        - {fact_id: behavioral.sera_knowledge_detail, min_confidence: knows_of}

  - id: smuggler_sees_voss
    text: "Voss is smiling. Check pockets, check will."
    trigger: observe_npc
    npc: voss
    priority: 5

  - id: smuggler_sees_voss_whole
    text: "Depot to doorstep, all his, and he's never once lifted a box."
    trigger: observe_npc
    npc: voss
    priority: 6
    prerequisites:
      facts:
        - {fact_id: contraband.supply_chain, min_confidence: knows_details}
        - {fact_id: investigation.ring_leadership, min_confidence: knows_of}

  - id: smuggler_sees_lera
    text: "Lera's cutting lemons. Could be business. Could be lemons."
    trigger: observe_npc
    npc: lera
    priority: 5
    prerequisites:
      facts:
        - {fact_id: knowledge.ring_bar_operations, min_confidence: knows_of}

  - id: smuggler_sees_naia
    text: "She's written 'spanner' on the spanner. I've been walking past that for a month."
    trigger: observe_npc
    npc: naia
    priority: 6
    prerequisites:
      facts:
        - {fact_id: investigation.naia_lattice_condition, min_confidence: knows_of}

  # Events raise these. Each waits for what its event grants, and `once` retires it afterwards.
  - id: smuggler_anomaly
    text: "That wasn't like that yesterday. I don't care for things that weren't like that yesterday."
    trigger: observe_anomaly
    priority: 1
    tags: [environmental, caution]

  # A thought can grant a fact too. The detective draws a different one from the same sight.
  - id: smuggler_kael_late
    text: "Clocked in at two, walks in at quarter past, and no story about it. Kael always has a story."
    trigger: observe_anomaly
    priority: 5
    prerequisites:
      facts:
        - {fact_id: investigation.shift_mismatch, min_confidence: suspects}
      entity_attributes:
        - {entity: kael, key: behavior_flags, value: late_arrival}
    grants:
      - {fact_id: behavioral.kael_behavioral_change, confidence: suspects}
    once: true
    tags: [friend-arc]

  - id: smuggler_kael_waiting
    text: "He's listening to his lattice like it owes him money. We don't send messages that way. So who does?"
    trigger: observe_anomaly
    priority: 6
    prerequisites:
      facts:
        - {fact_id: behavioral.kael_behavioral_change, min_confidence: knows_of}
    once: true
    tags: [tell, friend-arc]

  - id: smuggler_torek_flush
    text: "We pay Torek to see nothing. Should have paid extra for him not to be seen."
    trigger: observe_anomaly
    priority: 4
    prerequisites:
      facts:
        - {fact_id: investigation.torek_spending_pattern, min_confidence: knows_of}
    once: true

  - id: smuggler_held_box
    text: "Four days on the holding rack. Nothing of ours sits long enough to get dusty."
    trigger: observe_anomaly
    priority: 4
    prerequisites:
      facts:
        - {fact_id: investigation.container_delay, min_confidence: suspects}
    once: true

  - id: smuggler_new_camera
    text: "Clean bracket, bright screws. That camera's been turned, and nobody sent us a bill."
    trigger: observe_anomaly
    priority: 4
    prerequisites:
      facts:
        - {fact_id: awareness.surveillance_change, min_confidence: suspects}
    grants:
      - {fact_id: awareness.ring_route_compromise, confidence: suspects}
    once: true

  - id: smuggler_sera_leaves
    text: "Torek in, Venn out. She left half a drink. Nobody on her pay leaves half."
    trigger: observe_anomaly
    priority: 4
    prerequisites:
      facts:
        - {fact_id: behavioral.sera_avoidance_pattern, min_confidence: knows_of}
    once: true

  - id: smuggler_kael_in_b7
    text: "No drop today. I'd know. I'm the one who'd know."
    trigger: observe_anomaly
    location: corridor_b7
    priority: 7
    prerequisites:
      facts:
        - {fact_id: investigation.kael_corridor_meeting, min_confidence: knows_of}
    once: true
    tags: [friend-arc]

  - id: smuggler_kael_contact
    text: "Grey coat, soft shoes, not one of ours. He gave her money. Six years I've had my back to that man, because that was the safe side."
    trigger: observe_anomaly
    priority: 9
    prerequisites:
      relationship: {target: kael, state: person_of_interest}
      facts:
        - {fact_id: investigation.kael_corridor_meeting, min_confidence: knows_of}
        - {fact_id: investigation.kael_unknown_contact, min_confidence: knows_of}
    once: true
    tags: [contradiction, friend-arc]
    notes: "Flat. The anger comes later."

  - id: smuggler_clinic_stock
    text: "Clinic seals. We don't carry clinic. And that's Kael's knot on the strap."
    trigger: find_evidence
    priority: 5
    prerequisites:
      facts:
        - {fact_id: contraband.ring_medical_components, min_confidence: knows_details}

  - id: smuggler_roster
    text: "Down for the floor till ten. Good. One person I needn't keep track of."
    trigger: work_it_out
    priority: 5
    prerequisites:
      facts:
        - {fact_id: investigation.kael_dock_alibi, min_confidence: knows_of}
    once: true

  - id: smuggler_works_it_out
    text: "Spares, a nurse, a cash payment. That isn't a sideline. That's a fare."
    trigger: work_it_out
    priority: 8
    prerequisites:
      facts:
        - {fact_id: investigation.kael_exit_attempt, min_confidence: knows_of}
    tags: [friend-arc]

  # Contradictions come before any other thought.
  - id: smuggler_roster_wrong
    text: "The board has him on the floor. The board's never been wrong unless we asked it to be."
    trigger: knowledge_contradiction
    priority: 7
    prerequisites:
      facts:
        - {fact_id: investigation.kael_dock_alibi, min_confidence: suspects}
        - {fact_id: investigation.kael_corridor_meeting, min_confidence: suspects}
    tags: [contradiction, friend-arc]

  - id: smuggler_kael_lied
    text: "Gasket paste. I taught him that one. He might have had the decency to get a new one for me."
    trigger: knowledge_contradiction
    npc: kael
    priority: 9
    prerequisites:
      facts:
        - {fact_id: investigation.kael_lone_errand, min_confidence: suspects}
        - {fact_id: investigation.kael_unknown_contact, min_confidence: suspects}
    tags: [contradiction, friend-arc]

  # After talking.
  - id: smuggler_kael_shut
    text: "That's the voice he uses on customs. Never had it pointed at me."
    trigger: post_conversation
    npc: kael
    priority: 6
    prerequisites:
      entity_attributes:
        - {entity: kael, key: behavior_flags, value: avoidance}

  - id: smuggler_kael_tell
    text: "Eyes left. I've won a lot of money off that, and never once minded seeing it till now."
    trigger: post_conversation
    npc: kael
    priority: 7
    prerequisites:
      facts:
        - {fact_id: behavioral.kael_evasion, min_confidence: knows_of}
    tags: [tell]

  - id: smuggler_after_confronting
    text: "Well, that's said. No putting it back in the crate."
    trigger: post_confrontation
    priority: 4

  - id: smuggler_after_confronting_kael
    text: "He didn't say I was wrong. I left him plenty of room to."
    trigger: post_confrontation
    npc: kael
    priority: 6
    tags: [friend-arc]

  # Gossip. `knows_that` is what the character believes somebody else knows.
  - id: smuggler_overhears
    text: "Study the glass. Nobody lowers their voice for someone studying a glass."
    trigger: overhear
    priority: 3

  - id: smuggler_overhears_kael
    text: "Lera's got it, and now Torek. Might as well have it painted on the hull."
    trigger: overhear
    priority: 7
    prerequisites:
      knows_that:
        - {npc: lera, fact_id: investigation.kael_corridor_meeting}
        - {npc: torek, fact_id: investigation.kael_corridor_meeting}

  - id: smuggler_sees_talk
    text: "Can't hear a word. Nobody's laughing, though."
    trigger: observe_conversation
    priority: 3

  - id: smuggler_sees_voss_pass_it_on
    text: "Voss talks, Renn looks over at Kael's crane. That's my own sentence, coming back with a job to do."
    trigger: observe_conversation
    npc: voss
    priority: 7
    prerequisites:
      knows_that:
        - {npc: voss, fact_id: investigation.kael_corridor_meeting}
        - {npc: renn, fact_id: investigation.kael_corridor_meeting}

  - id: smuggler_learns_the_target
    text: "A torch. Nobody ever audited anything with a torch."
    trigger: fact_learned
    priority: 6
    prerequisites:
      facts:
        - {fact_id: awareness.detective_investigating_ring, min_confidence: knows_details}
    once: true
