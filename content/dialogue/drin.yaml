# yaml-language-server: $schema=../../schemas/content.schema.json
# Drin inspects cargo. He apologises in advance, and thinks in odds.
variables:
  - {id: asked_about_bay_four, range: [0, 3]}

npc: drin
lines:
  - id: drin_looks_fine
    text: "That all looks fine. Sorry, were you showing me something? It looks fine."
    access: [public]
    situation: [routine]
    topic: [cargo]

  - id: drin_morning
    text: "I've a good feeling about today. I had one yesterday, so it's due to come off."
    access: [public]
    situation: [shift_start]
    mood: [content]

  - id: drin_evening
    text: "You couldn't lend me twenty? It isn't for anything. It's more to have next to me."
    access: [peer, insider]
    situation: [bar_evening]

  - id: drin_night
    text: "I volunteer for nights. There's less open."
    access: [public]
    situation: [night_shift]

  - id: drin_hostile
    text: "I've been told not to talk to you. Sorry. That wasn't talking, that was just letting you know."
    access: [hostile]
    situation: [routine]
    mood: [hostile]

  - id: drin_bay_four
    text: "Not Bay 4, sorry, it's taped off. Damp, I think. Or dryness. It was one of those."
    access: [public]
    situation: [routine]
    topic: [cargo]
    grants:
      - {fact_id: location.bay4_sealed, confidence: suspects}

  # A question that counts how often it is put. Of the replies that he can give, the highest
  # `priority` wins, so the third asking always cracks him.
  - id: drin_option_bay_four
    text: "Remind me what's wrong with Bay 4."
    speaker: player
    character: detective
    access: [public]
    situation: [routine]
    prerequisites:
      played: [drin_bay_four]
      variables: {variable: asked_about_bay_four, at_most: 2}
    effects:
      variables: {variable: asked_about_bay_four, add: 1}

  - id: drin_stalls
    text: "Moths. Did I say damp? It's the damp that brings them."
    character: detective
    replies_to: drin_option_bay_four

  - id: drin_cracks
    text: "That's three times. Nobody asks three times. Look, give it twenty minutes and the trolley will have gone, and then I can show you the moths."
    character: detective
    replies_to: drin_option_bay_four
    priority: 6
    prerequisites:
      variables: {variable: asked_about_bay_four, at_least: 3}
    notes: "Believes that he is being discreet."

  # An option can answer a line, too. It is on offer only until something else is said.
  - id: drin_option_what_trolley
    text: "What trolley?"
    speaker: player
    character: detective
    replies_to: drin_cracks

  - id: drin_no_trolley
    text: "No trolley. Sorry. It's an expression. It's the one with the bad wheel."
    character: detective
    replies_to: drin_option_what_trolley

  - id: drin_all_clear
    text: "You can ask about Bay 4 now, if you like. I'd be much better at it."
    character: detective
    access: [public]
    situation: [routine]
    prerequisites:
      played: [the_trolley_leaves]
    once: true

  - id: drin_dreads_the_audit
    text: "Say they open one crate in fifty. That's not bad, is it? You'd take that. I'd take that. Oh, no."
    access: [peer]
    situation: [routine]
    mood: [frustrated, suspicious]
    topic: [commission]
    prerequisites:
      facts:
        - {fact_id: awareness.commission_audit_scheduled, min_confidence: knows_of}

  - id: drin_everyone_knows
    text: "Nobody at Lera's knows anything. They've all got a different bit of it they don't know."
    access: [peer]
    situation: [social]
    trust: real
    topic: [ring]
    grants:
      - {fact_id: knowledge.bar_ring_awareness, confidence: knows_of}

  - id: drin_sweep
    text: "They've brought their own crowbars. Nobody said they'd have their own crowbars."
    access: [public]
    situation: [routine]
    mood: [focused]
    prerequisites:
      facts:
        - {fact_id: awareness.inspection_sweep_active, min_confidence: direct}

  - id: drin_questioned
    text: "You get an instinct, after a while. You can tell a good crate by how much you don't want to open it."
    character: detective
    access: [authority]
    situation: [investigation]
    mood: [suspicious]
    topic: [cargo]
    prerequisites:
      facts:
        - {fact_id: investigation.drin_inspection_pattern, min_confidence: knows_of}

  # Low tolerance: he folds at once.
  - id: drin_confesses
    text: "Oh, thank goodness. Sorry. Is there somewhere I sign? I'm very quick at signing."
    access: [public, hostile]
    situation: [confrontation]
    outcome: confess

  - id: drin_names_names
    text: "Voss bought up what I owed. He says which crates, Davan shifts them, the boy runs them, and I look at my shoes. Forty off the debt each time. It's gone up."
    character: detective
    access: [public, hostile]
    situation: [confrontation]
    outcome: confess
    mood: [content, suspicious]
    prerequisites:
      facts:
        - {fact_id: investigation.drin_gambling_debt, min_confidence: knows_details}
    grants:
      - {fact_id: investigation.ring_leadership, confidence: knows_of}
      - {fact_id: relationship.ring_membership, confidence: knows_of}
      - {fact_id: investigation.kael_ring_membership, confidence: knows_of}
    notes: "One breath, or as near as the actor can manage."
