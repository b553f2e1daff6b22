# The oven needs a hinge, the smith needs coal, and the last loaf can go to only one of them.
characters: [{id: runner}]
npcs:
  - {id: "npc:bea", name: Bea, role: baker}
  - {id: "npc:osk", name: Osk, role: smith}
variables:
  - {id: oven, states: [broken, mended]}
events:
  - {id: fetch_coal, prerequisites: {played: osk_wants_coal, unless: {played: osk_forges}}}
  - id: fit_the_hinge
    prerequisites: {played: osk_forges, variables: {variable: oven, is: broken}}
    effects: {variables: {variable: oven, set: mended}}
  - {id: keep_the_loaf, prerequisites: {played: bea_pays, unless: {played: share_the_loaf}}}
  - {id: share_the_loaf, prerequisites: {played: bea_pays, unless: {played: keep_the_loaf}}}
  - {id: supper_alone, ending: true, prerequisites: {played: keep_the_loaf}}
lines:
  - {id: bea_sweeps, npc: bea, text: "Flour gets everywhere.", access: public, situation: routine}
  - id: bea_asks
    npc: bea
    text: "The oven door's off. Would you run to the forge?"
    access: public
    situation: routine
    prerequisites: {unless: {played: agree}}
  - {id: agree, npc: bea, speaker: player, replies_to: bea_asks, text: "On my way."}
  - {id: not_now, npc: bea, speaker: player, replies_to: bea_asks, text: "Not just now."}
  - {id: bea_shrugs, npc: bea, replies_to: not_now, text: "It'll be just as broken later."}
  - id: bea_nags
    npc: bea
    text: "Changed your mind about that hinge?"
    access: public
    situation: routine
    prerequisites: {played: not_now, unless: {played: agree}}
  - id: bea_pays
    npc: bea
    text: "First loaf out is yours."
    access: public
    situation: routine
    once: true
    prerequisites: {variables: {variable: oven, is: mended}}
  - {id: osk_hammers, npc: osk, text: "Stand back.", access: public, situation: routine}
  - id: ask_for_a_hinge
    npc: osk
    speaker: player
    text: "About that hinge."
    access: public
    situation: routine
    prerequisites: {played: agree, unless: {played: osk_forges}}
  - id: osk_wants_coal
    npc: osk
    replies_to: ask_for_a_hinge
    text: "No coal, no hinge."
    prerequisites: {unless: {played: fetch_coal}}
  - {id: osk_forges, npc: osk, replies_to: ask_for_a_hinge, text: "Careful, it's hot.", prerequisites: {played: fetch_coal}}
  - id: osk_eats
    npc: osk
    text: "Sit down. I've got butter."
    access: public
    situation: routine
    ending: true
    prerequisites: {played: share_the_loaf}
