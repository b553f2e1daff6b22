npcs:
  - {id: "npc:oda-brandt", name: Oda Brandt, role: weigher, aliases: [oda], locations: [quay]}
  - {id: "npc:pim", name: Pim, role: runner, locations: [quay]}
characters:
  - id: auditor
lines:
  - id: bell
    text: "The fog bell, and not a cloud."
    character: auditor
    trigger: hear_bell
    prerequisites: {facts: {fact_id: weather.fog_due, min_confidence: direct}}
