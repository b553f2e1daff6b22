# Once the whistle goes, there are three minutes in which to speak. Letting the train leave is an ending too.
characters: [{id: clerk}]
npcs:
  - {id: "npc:ilse", name: Ilse, role: traveller, prerequisites: {unless: {played: train_leaves}}}
  - {id: "npc:pim", name: Pim, role: porter}
variables:
  - {id: warmth, range: [0, 2]}
events:
  - {id: whistle, prerequisites: {played: ilse_is_going, unless: {played: whistle}}}
  - id: train_leaves
    automatic: true
    prerequisites: {since: {played: whistle, at_least: 3}, unless: {played: ilse_stays}}
  - {id: walk_home_together, ending: true, prerequisites: {played: ilse_stays}}
lines:
  - {id: ilse_reads, npc: ilse, text: "This timetable is fiction.", access: public, situation: routine}
  - {id: ilse_is_going, npc: ilse, text: "I'm on the evening train.", access: public, situation: routine, once: true}
  - id: offer_tea
    npc: ilse
    speaker: player
    text: "Tea, while you wait?"
    access: public
    situation: routine
    effects: {variables: {variable: warmth, add: 1}}
  - {id: ilse_sips, npc: ilse, replies_to: offer_tea, text: "You remembered the lemon."}
  - id: ask_her_to_stay
    npc: ilse
    speaker: player
    text: "Don't get on it."
    access: public
    situation: routine
    prerequisites: {played: ilse_is_going, unless: {played: ilse_stays}}
  - id: ilse_stays
    npc: ilse
    replies_to: ask_her_to_stay
    text: "You might have said so before I packed."
    priority: 6
    prerequisites: {variables: {variable: warmth, at_least: 2}}
  - {id: ilse_wavers, npc: ilse, replies_to: ask_her_to_stay, text: "Give me a reason."}
  - id: ilse_hurries
    npc: ilse
    text: "That's my whistle."
    access: public
    situation: routine
    prerequisites: {since: {played: whistle, under: 3}, unless: {played: ilse_stays}}
  - {id: pim_trundles, npc: pim, text: "Mind your backs.", access: public, situation: routine}
  - id: pim_nudges
    npc: pim
    text: "Say it now. It's dearer by telegram."
    access: public
    situation: routine
    prerequisites: {played: ilse_is_going, unless: [{played: ilse_stays}, {played: train_leaves}]}
  - id: pim_unloads
    npc: pim
    text: "So the trunk comes off again."
    access: public
    situation: routine
    prerequisites: {played: ilse_stays}
  - id: pim_has_a_letter
    npc: pim
    text: "She left this for you."
    access: public
    situation: routine
    ending: true
    prerequisites: {played: train_leaves}
