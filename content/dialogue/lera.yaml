# yaml-language-server: $schema=../../schemas/content.schema.json
# Lera owns The Last Shift. She hears everything and passes on nearly all of it.
npc: lera
lines:
  - id: lera_house_rules
    text: "Pay first, fight outside, and if you must cry, use a coaster."
    access: [public]
    situation: [routine]

  - id: lera_morning
    text: "It's somebody's evening. That's the whole business plan."
    access: [public]
    situation: [shift_start]

  - id: lera_evening
    text: "Sit. Not there, that's a man's divorce. He's only gone to the toilet."
    access: [peer, insider]
    situation: [bar_evening]
    mood: [content, warm]

  - id: lera_last_orders
    text: "I'm going to turn the lights up in a minute, and you'll all have to see who you've been talking to."
    access: [public]
    situation: [night_shift]
    mood: [frustrated]

  - id: lera_hostile
    text: "We're closed. Those people are closed too."
    access: [hostile]
    situation: [routine]
    mood: [hostile]

  - id: lera_option_buy_a_round
    text: "Whatever's least popular, and one for yourself. No questions until I've finished it."
    speaker: player
    character: detective
    access: [public]
    situation: [routine]
    prerequisites:
      relationship: {target: lera, state: unknown}
    effects:
      relationship: {target: lera, state: known}
      entities: {entity: lera, confidence: knows_of}

  - id: lera_the_usual
    text: "I've stopped washing your glass with the others. Don't get emotional."
    access: [peer, insider]
    situation: [routine]
    mood: [warm]
    prerequisites:
      facts:
        - {fact_id: social.bar_regular_status, min_confidence: knows_of}

  # Three depths of one subject. The more you already know, the more she will say.
  - id: lera_kael_surface
    text: "Your Kael let a perfectly good opening go by last night. Man walked in with a goose. Not a word."
    character: smuggler
    access: [insider]
    situation: [routine]
    topic: [kael]
    grants:
      - {fact_id: behavioral.kael_behavioral_change, confidence: suspects}

  - id: lera_kael_real
    text: "He's settled his tab. Six years of it, and Naia's. They sat in that corner holding hands like people in a waiting room."
    character: smuggler
    access: [insider]
    situation: [routine]
    trust: real
    mood: [content]
    topic: [kael]
    prerequisites:
      facts:
        - {fact_id: behavioral.kael_behavioral_change, min_confidence: knows_of}
    grants:
      - {fact_id: relationship.kael_naia_connection, confidence: knows_details}

  - id: lera_kael_secret
    text: "The fare's in my freezer, under the peas. Two bunks on the hospital ship, the day the auditors land. If Voss hears that, I'll know which way it travelled."
    access: [insider]
    situation: [routine]
    trust: secret
    mood: [content]
    topic: [kael]
    prerequisites:
      facts:
        - {fact_id: investigation.kael_exit_attempt, min_confidence: knows_of}
    grants:
      - {fact_id: knowledge.kael_exit_plan, confidence: knows_details}
    notes: "Has stopped wiping the counter for the first time in the game."

  - id: lera_new_face
    text: "Had a stranger in. Good boots, one drink, asked for a receipt. That's the Commission, or I've never seen one."
    character: smuggler
    access: [peer, insider]
    situation: [routine]
    topic: [commission]
    grants:
      - {fact_id: awareness.detective_presence, confidence: knows_of}

  - id: lera_on_torek
    text: "Torek's moved up a shelf. I had to dust it for him."
    access: [peer, insider]
    situation: [routine]
    topic: [torek]
    grants:
      - {fact_id: investigation.torek_spending_pattern, confidence: suspects}

  - id: lera_post_office
    text: "Slice of lemon means it's on, olive means go home. If you want an actual olive, you'll have to drink somewhere else."
    character: smuggler
    access: [insider]
    situation: [routine]
    trust: real
    topic: [ring]
    prerequisites:
      facts:
        - {fact_id: contraband.ring_exists, min_confidence: knows_of}
    grants:
      - {fact_id: knowledge.ring_bar_operations, confidence: knows_details}

  - id: lera_who_trusts_whom
    text: "Renn would die for Kael. Drin would sell anybody and be sick about it. Voss trusts the fern. You, they're all still deciding."
    character: smuggler
    access: [insider]
    situation: [routine]
    trust: real
    topic: [ring]
    prerequisites:
      facts:
        - {fact_id: awareness.ring_tension_escalation, min_confidence: suspects}
        - {fact_id: relationship.ring_membership, min_confidence: knows_of}
    grants:
      - {fact_id: relationship.trust_network, confidence: knows_details}

  - id: lera_card_night
    text: "Drin? Plays cards in my storeroom. Well. He attends."
    character: detective
    access: [peer]
    situation: [routine]
    trust: real
    topic: [drin]
    prerequisites:
      facts:
        - {fact_id: investigation.drin_inspection_pattern, min_confidence: knows_of}
    grants:
      - {fact_id: knowledge.bar_back_room_significance, confidence: suspects}

  - id: lera_questioned
    text: "Forty people in here, and every one knows exactly what not to ask the next. It's called a community."
    access: [authority]
    situation: [investigation]
    mood: [suspicious]
    grants:
      - {fact_id: knowledge.bar_ring_awareness, confidence: knows_of}

  - id: lera_deflects  # sr: ignore[lost-line] accusing her is meant to cost her confidences
    text: "I sell drinks to people and they sit near each other. If that's a crime, have one while you look it up."
    access: [public, hostile]
    situation: [confrontation]
    outcome: deflect
