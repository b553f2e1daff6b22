# yaml-language-server: $schema=../../schemas/content.schema.json
# Voss runs the hub. He has never made a threat that would look like one written down.
npc: voss
lines:
  - id: voss_door_is_open
    text: "My door is always open. I find it lets me see who is walking past."
    access: [public]
    situation: [routine]
    topic: [work]

  - id: voss_morning
    text: "Two hundred and twelve days without an incident. We have had to be quite strict about the definition."
    access: [public]
    situation: [shift_start]
    mood: [focused, content]

  - id: voss_fern
    text: "This fern has been with me through four directors. It asks for little and repeats nothing."
    access: [peer]
    situation: [social]
    mood: [content]

  - id: voss_night
    text: "Still here? So am I. I do hope one of us is being paid for it."
    access: [public]
    situation: [night_shift]

  - id: voss_hostile
    text: "Your visitor's pass is under review. These things can take such a long time, and the doors are so literal."
    access: [hostile]
    situation: [routine]
    mood: [hostile]

  - id: voss_welcomes_the_commission
    text: "You shall have everything your warrant names, well before the audit on the nineteenth. I have read it closely. It is a lovely short one."
    character: detective
    access: [public]
    situation: [routine]
    topic: [commission]
    prerequisites:
      facts:
        - {fact_id: world.commission_sova_jurisdiction, min_confidence: knows_of}
    grants:
      - {fact_id: awareness.commission_audit_scheduled, confidence: knows_of}

  - id: voss_blames_the_scales
    text: "Ah, our poor scales. Older than I am, and more given to exaggeration. I have asked for new ones every spring."
    character: detective
    access: [peer, authority]
    situation: [routine]
    topic: [cargo]
    prerequisites:
      facts:
        - {fact_id: investigation.manifest_discrepancy, min_confidence: knows_of}
    grants:
      - {fact_id: investigation.scales_faulty, confidence: knows_of}
    lie: true
    notes: "Fond and regretful, as of an old dog."

  - id: voss_eleven_minutes
    text: "The gate log rests for eleven minutes after the late cycle. I have rostered you for those minutes. Think of it as a break."
    character: smuggler
    access: [peer]
    situation: [routine]
    trust: real
    topic: [ring]
    prerequisites:
      facts:
        - {fact_id: contraband.ring_exists, min_confidence: knows_details}
    grants:
      - {fact_id: location.span_gate_schedule_gap, confidence: knows_details}
      - {fact_id: investigation.voss_ring_involvement, confidence: knows_of}

  - id: voss_breakages
    text: "The Syndic depot allows three per cent for breakage, and their packers are wonderfully careful. I arranged for the difference to have a home."
    character: smuggler
    access: [insider]
    situation: [routine]
    trust: real
    topic: [ring]
    prerequisites:
      facts:
        - {fact_id: investigation.voss_ring_involvement, min_confidence: knows_of}
    grants:
      - {fact_id: contraband.supply_chain, confidence: knows_details}
      - {fact_id: investigation.ring_leadership, confidence: knows_of}

  # Gossip reaches people who were never told it to their face.
  - id: voss_asks_after_kael
    text: "I hear Davan has taken up walking. You're fond of him. Do find out where he thinks he is going."
    character: smuggler
    access: [peer]
    situation: [routine]
    topic: [kael]
    prerequisites:
      npc_knows:
        - {npc: voss, fact_id: investigation.kael_corridor_meeting}
    grants:
      - {fact_id: awareness.ring_tension_escalation, confidence: knows_of}
    effects:
      pressure: {triangle: worried_partner, cause: external}
    once: true
    notes: "Pleasant throughout."

  - id: voss_audit_housekeeping
    text: "We have guests on the nineteenth. I should like the place to look as though nothing had ever happened in it."
    character: smuggler
    access: [peer]
    situation: [routine]
    trust: real
    mood: [focused]
    topic: [commission]
    prerequisites:
      facts:
        - {fact_id: awareness.commission_audit_scheduled, min_confidence: knows_of}

  - id: voss_questioned
    text: "By all means. Shall I have someone take minutes, or would you rather remember it your own way?"
    access: [authority]
    situation: [investigation]
    mood: [focused, suspicious]

  # A bluff is an option gated at `suspects`: the character can say it before they can prove it.
  - id: voss_option_bluff
    text: "One of your people has been very helpful. I wondered if you'd like to be the second."
    speaker: player
    character: detective
    access: [public]
    situation: [routine]
    topic: [cargo]
    prerequisites:
      facts:
        - {fact_id: investigation.voss_ring_involvement, min_confidence: suspects}
    effects:
      mood: {target: voss, mood: suspicious}
    once: true

  # `replies_to` makes a line the answer to an option. He names a man whom nobody had mentioned.
  - id: voss_takes_the_bait
    text: "Drin is a tired man, and tired men misremember. I should not build on anything he has signed."
    character: detective
    replies_to: voss_option_bluff
    grants:
      - {fact_id: investigation.drin_inspection_pattern, confidence: suspects}
    once: true
    notes: "Hears the name leave his mouth a moment too late."

  - id: voss_option_thanks
    text: "Eleven minutes is plenty. I won't need telling twice."
    speaker: player
    character: smuggler
    access: [peer]
    situation: [routine]
    prerequisites:
      facts:
        - {fact_id: location.span_gate_schedule_gap, min_confidence: knows_of}
    effects:
      relationship: {target: voss, state: friendly}
    once: true

  # High tolerance: he denies it, and turns hostile.
  - id: voss_denies
    text: "No. And I should like you to notice how calmly I said that."
    access: [public, hostile]
    situation: [confrontation]
    outcome: deny

  - id: voss_denies_ledger
    text: "A book, in my office, in handwriting like mine. Somebody has gone to great trouble. So, now, shall I."
    character: detective
    access: [public, hostile]
    situation: [confrontation]
    outcome: deny
    mood: [content, suspicious]
    topic: [cargo]
    prerequisites:
      facts:
        - {fact_id: investigation.voss_ring_involvement, min_confidence: knows_details}
    effects:
      relationship: [{target: voss, state: hostile}]
    notes: "Moves the fern an inch while he says it."
