npc: bram
lines:
  - id: bram_weather
    text: "Flat water tonight, {player}."
    access: [public, hostile]
    situation: routine
  - id: bram_on_time
    text: "We tied up at midnight, same as ever."
    access: [public]
    situation: [routine]
    lie: true
    once: true
    grants: {fact_id: investigation.on_time, confidence: knows_of}
    prerequisites:
      unless: {played: [bram_denies]}
  - id: bram_denies
    text: "Her feet can't tell the time."
    access: [public]
    situation: [confrontation]
    outcome: deny
  - id: bram_on_ines
    text: "Ines counts everything twice."
    access: [public]
    situation: [routine]
    topic: [ines]
