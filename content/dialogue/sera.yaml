# yaml-language-server: $schema=../../schemas/content.schema.json
# Sera Venn is exact about everything, which is how you can tell when she stops.
npc: sera
lines:
  - id: sera_greet_stranger
    text: "Venn, scanning. Anything metal in the tray, and anything funny to yourself."
    access: [public]
    situation: [greeting]
    mood: [content]

  - id: sera_greet_friend
    text: "Oh, good, a person. I've been talking to the insides of boxes since six."
    access: [peer, insider]
    situation: [greeting]
    mood: [warm, content]

  - id: sera_greet_suspect
    text: "You've brought the notebook. Should I be sitting up straighter?"
    access: [authority]
    situation: [greeting]
    mood: [focused]

  - id: sera_greet_strained
    text: "I have four minutes. I had ten, until I saw who it was."
    access: [peer, insider]
    situation: [greeting]
    mood: [suspicious, frustrated]

  - id: sera_greet_walked_off
    text: "You left rather suddenly. I've been back over what I said. Twice."
    access: [peer, insider]
    situation: [greeting]
    mood: [suspicious]

  - id: sera_densities
    text: "On my screen, cheese and blasting gel are the same shade of orange. I think about that more than I'd like."
    access: [public]
    situation: [routine]
    topic: [cargo]

  - id: sera_eleven_thousand
    text: "Eleven thousand and six crates this year. I don't count on purpose. It's more that I can't get it to stop."
    access: [peer, insider]
    situation: [routine]
    mood: [content]
    topic: [work]

  - id: sera_old_times
    text: "You still hold a cup as if it might be needed in court. I've missed that."
    character: detective
    access: [insider]
    situation: [social]
    mood: [warm, content]

  - id: sera_warming_up
    text: "The scanner takes twenty minutes to warm up, and I don't see why I should be held to a higher standard."
    access: [public]
    situation: [shift_start]
    mood: [focused]

  - id: sera_night
    text: "I like nights. Things are only ever where somebody left them."
    access: [peer, insider]
    situation: [night_shift]

  - id: sera_at_the_bar
    text: "I sit here because it's near the door. For the air. There isn't any, but it's where it would come in."
    access: [peer, insider]
    situation: [bar_evening]
    location: last_shift
    mood: [content, warm]

  - id: sera_hostile
    text: "Requests for scan records go in writing. So does everything else, from you."
    access: [hostile]
    situation: [routine]
    mood: [hostile]

  - id: sera_audit_date
    text: "The audit's on the nineteenth. They sent a notice to say it would be unannounced."
    access: [peer, authority]
    situation: [routine]
    topic: [commission]
    grants:
      - {fact_id: awareness.commission_audit_scheduled, confidence: knows_of}

  # One line can teach two things: what was said, and how it was avoided.
  - id: sera_changes_the_subject
    text: "What will they find? Oh, the usual. Is that a new coat? It is. Stand in the light, tell me all about the coat."
    access: [peer, authority]
    situation: [routine]
    mood: [suspicious]
    topic: [commission]
    prerequisites:
      facts:
        - {fact_id: awareness.commission_audit_scheduled, min_confidence: suspects}
    grants:
      - {fact_id: behavioral.sera_topic_deflection, confidence: knows_of}
    notes: "Bright and fast. It is not a new coat."

  - id: sera_knows_too_much
    text: "Your pickles went round by Bay 4 again. Three hundred metres further. I only mention it for the sake of the pickles."
    character: smuggler
    access: [peer]
    situation: [routine]
    topic: [cargo]
    grants:
      - {fact_id: behavioral.sera_knowledge_detail, confidence: knows_of}

  - id: sera_on_naia
    text: "Naia and I shared a bunkroom for three years. Then Kael got her, and I got the shelf space."
    access: [peer, insider]
    situation: [routine]
    trust: real
    mood: [warm]
    topic: [naia]
    grants:
      - {fact_id: relationship.kael_naia_connection, confidence: knows_of}

  - id: sera_alibi
    text: "Davan? I had him in my window from bell to bell, losing an argument with a pallet. Pick somebody else."
    character: detective
    access: [peer, insider]
    situation: [routine]
    topic: [kael]
    prerequisites:
      unless:  # either confession retires it
        - {played: [sera_confesses]}
        - {played: [sera_confesses_scans]}
    grants:
      - {fact_id: investigation.kael_dock_alibi, confidence: knows_of}
    lie: true
    notes: "Easy and amused. The player should have no reason to doubt it."

  - id: sera_on_torek
    text: "Torek once asked me, very nicely, how long I keep my scans. Then he asked which deck I live on."
    access: [peer, insider]
    situation: [routine]
    trust: real
    topic: [torek]
    prerequisites:
      facts:
        - {fact_id: behavioral.sera_avoidance_pattern, min_confidence: knows_of}

  - id: sera_questioned
    text: "Ask it precisely and I'll answer precisely. You used to like that about me."
    access: [authority]
    situation: [investigation]
    mood: [focused, suspicious]

  # Catching a liar flags them with the name of the fact they lied about.
  - id: sera_option_the_lie
    text: "Bell to bell, you said. Would you like another try at that?"
    speaker: player
    character: detective
    access: [authority]
    situation: [investigation]
    topic: [kael]
    prerequisites:
      entity_attributes:
        - {entity: sera, key: contradiction_flagged, value: kael_dock_alibi}
    effects:
      mood: {target: sera, mood: suspicious}

  - id: sera_confesses
    text: "Yes. All right. Yes. I'd prepared something longer, but that's what it came to."
    access: [public, hostile]
    situation: [confrontation]
    outcome: confess

  - id: sera_confesses_scans
    text: "My window doesn't even face the floor. I have thirty-one scans I never filed, and his hands are in every one. If he goes to prison, who looks after her?"
    character: detective
    access: [peer, authority]
    situation: [confrontation]
    outcome: confess
    mood: [suspicious]
    topic: [kael]
    prerequisites:
      facts:
        - {fact_id: investigation.kael_dock_alibi, min_confidence: suspects}
    grants:
      - {fact_id: investigation.sera_evidence_held, confidence: knows_details}
    notes: "Relieved, more than anything."

  - id: sera_boils_over
    text: "I have been keeping three people's stories straight for five months, and not one of them is mine. Don't you dare ask me how I am."
    access: [public, hostile]
    situation: [confrontation]
    mood: [frustrated]

  - id: sera_option_forgive
    text: "Scans get misfiled. Sometimes a friend comes across them, months later, and nobody's to blame."
    speaker: player
    character: detective
    access: [peer]
    situation: [routine]
    prerequisites:
      facts:
        - {fact_id: investigation.sera_evidence_held, min_confidence: knows_details}
      any_of:
        - {played: [sera_confesses]}
        - {played: [sera_confesses_scans]}
    effects:
      relationship: {target: sera, state: friendly}
      mood: {target: sera, mood: warm}
      entities: {entity: sera, confidence: knows_details}
    once: true

  - id: sera_hands_over
    text: "They're at the tea stall, taped under the counter. I've visited them every day. Read the countersignatures before you decide who to ruin."
    character: detective
    replies_to: sera_option_forgive
    grants:
      - {fact_id: investigation.kael_ring_membership, confidence: knows_details}
    once: true
    ending: true
