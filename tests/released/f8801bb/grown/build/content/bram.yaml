# Written by `sr build`. Edit the source, not this file.
- id: bram_weather
  role: pilot
  npc: npc:bram-holt
  text: "Flat water tonight, {player}."
  access: [public, hostile]
  trust: surface
  situation: [routine]
- id: bram_on_time
  role: pilot
  npc: npc:bram-holt
  text: "We tied up at midnight, same as ever."
  access: [public]
  trust: surface
  situation: [routine]
  prerequisites:
    unless:
      - played: [bram_denies]
  once: true
- id: bram_denies
  role: pilot
  npc: npc:bram-holt
  text: "Her feet can't tell the time."
  access: [public]
  trust: surface
  situation: [confrontation]
  outcome: deny
- id: bram_on_ines
  role: pilot
  npc: npc:bram-holt
  text: "Ines counts everything twice."
  access: [public]
  trust: surface
  situation: [routine]
  topic: [ines]
