"""A small story with replies, a counter, a timed window and an NPC who leaves."""

TEXT = """\
npcs:
  - id: "npc:odile"
    name: Odile
    role: foreman
    locations: [yard]
    knows: {world.leak: knows_of}
    prerequisites: {unless: {played: charge}}
  - {id: "npc:bo", name: Bo, role: hand, locations: [yard], prerequisites: {unless: {played: flush}}}
characters: [{id: me}]
facts: [{id: world.leak, description: A leak.}, {id: world.key, description: A key.}]
variables:
  - {id: asked, range: [0, 3]}
  - {id: sluice, states: [shut, open]}
  - {id: credits, range: [0, 9999], external: true}
events:
  - {id: dawn, description: Dawn breaks., automatic: true, trigger: find_evidence}
  - id: flush
    description: The tank drains.
    automatic: true
    trigger: observe_anomaly
    prerequisites: {since: {played: warn, at_least: 20}}
    grants: {fact_id: world.leak, confidence: knows_details}
    effects: {variables: {variable: sluice, set: open}}
  - id: dive
    location: tank
    cooldown: 5
    prerequisites: {since: {played: warn, under: 20}}
    grants: {fact_id: world.key}
promises:
  - {id: dives, can_always: {played: dive}}
  - {id: flushes, can_always: {played: flush}}
  - {id: no_dawn, never: dawn, before: {played: warn}}
lines:
  - {id: hello, npc: odile, text: Hi., access: [public, peer], situation: [routine]}
  - {id: warn, npc: odile, text: Twenty minutes., once: true, priority: 7, access: [public], situation: [routine]}
  - id: soaked
    npc: odile
    text: Wet feet.
    access: [public]
    situation: [routine]
    prerequisites: {variables: {variable: sluice, is: open}}
  - id: where
    npc: odile
    speaker: player
    text: Where?
    access: [public]
    situation: [routine]
    effects: {variables: {variable: asked, add: 1}}
  - id: tells
    npc: odile
    replies_to: where
    priority: 6
    text: Down.
    prerequisites: {variables: {variable: asked, at_least: 3}}
  - {id: shrugs, npc: odile, replies_to: where, weight: 3, text: Water goes.}
  - {id: sighs, npc: odile, replies_to: where, weight: 1, text: Again?}
  - {id: charge, npc: odile, speaker: player, replies_to: tells, text: You are charged.}
  - {id: goodbye, npc: odile, replies_to: charge, text: Bye.}
  - id: tip
    npc: bo
    text: Spare some?
    access: [public]
    situation: [routine]
    prerequisites: {variables: {variable: credits, at_least: 500}}
  - {id: dawn_thought, character: me, trigger: find_evidence, once: true, text: Early.}
  - {id: flush_thought, character: me, trigger: observe_anomaly, text: Too late., prerequisites: {played: flush}}
  - {id: idle_thought, character: me, trigger: time_idle, text: Quiet.}
"""
