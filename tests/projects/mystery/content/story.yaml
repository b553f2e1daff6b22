# Who put out the harbour lamp? A lie, two clues, a confession, and a choice of what to do with it.
characters: [{id: inspector}]
npcs:
  - {id: "npc:maud", name: Maud, role: keeper}
  - {id: "npc:tobin", name: Tobin, role: ferryman}
facts:
  - {id: investigation.lamp_was_dark, description: The lamp was dark at midnight.}
  - {id: investigation.oil_was_sold, description: The lamp's oil was sold.}
events:
  - id: search_the_store
    prerequisites: {facts: {fact_id: investigation.lamp_was_dark}}
    grants: {fact_id: investigation.oil_was_sold}
  - {id: report_her, prerequisites: {played: maud_confesses, unless: {played: burn_the_receipt}}}
  - {id: burn_the_receipt, prerequisites: {played: maud_confesses, unless: {played: report_her}}}
lines:
  - {id: maud_busy, npc: maud, text: "Mind the stairs.", access: public, situation: routine}
  - id: maud_alibi
    npc: maud
    text: "It burned all night."
    access: public
    situation: routine
    prerequisites: {unless: {played: maud_confesses}}
  - id: doubt_her
    npc: maud
    speaker: player
    replies_to: maud_alibi
    text: "You never slept?"
  - {id: maud_bristles, npc: maud, replies_to: doubt_her, text: "Not in thirty years."}
  - id: show_the_receipt
    npc: maud
    speaker: player
    text: "Forty gallons, sold in your name."
    access: public
    situation: routine
    prerequisites: {facts: {fact_id: investigation.oil_was_sold}, unless: {played: maud_confesses}}
  - {id: maud_confesses, npc: maud, replies_to: show_the_receipt, text: "The doctor wanted paying."}
  - id: maud_packs
    npc: maud
    text: "Let me get my coat."
    access: public
    situation: routine
    ending: true
    prerequisites: {played: report_her}
  - id: maud_spared
    npc: maud
    text: "It will never be dark again."
    access: public
    situation: routine
    ending: true
    prerequisites: {played: burn_the_receipt}
  - {id: tobin_bails, npc: tobin, text: "She leaks less than she did.", access: public, situation: routine}
  - id: ask_about_the_wreck
    npc: tobin
    speaker: player
    text: "What did you see that night?"
    access: public
    situation: routine
  - id: tobin_saw_nothing
    npc: tobin
    replies_to: ask_about_the_wreck
    text: "Nothing. That's the trouble: no lamp."
    once: true
    priority: 6
    grants: {fact_id: investigation.lamp_was_dark}
  - {id: tobin_told_you, npc: tobin, replies_to: ask_about_the_wreck, text: "Dark, I said."}
  - id: tobin_hints
    npc: tobin
    text: "Looked in the oil store yet?"
    access: public
    situation: routine
    prerequisites: {played: tobin_saw_nothing, unless: {played: search_the_store}}
  - id: tobin_hears
    npc: tobin
    text: "Thirty years, and it comes to a doctor's bill."
    access: public
    situation: routine
    once: true
    prerequisites: {played: maud_confesses}
  - id: think_of_oil
    character: inspector
    trigger: time_idle
    text: "Empty casks, and a very tidy receipt."
    prerequisites: {played: search_the_store, unless: {played: maud_confesses}}
