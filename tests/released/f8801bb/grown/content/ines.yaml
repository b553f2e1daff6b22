# yaml-language-server: $schema=../schemas/content.schema.json
# Try: sr simulate --npc ines --count 3
npc: ines
lines:
  # Anyone who is not hostile can hear a public line, and routine is always active.
  - id: ines_timetable
    text: "The timetable is on the wall. I only apologise for it."
    access: [public]
    situation: [routine]

  # Peers only. Hearing it teaches a fact.
  - id: ines_late_ferry
    text: "The log says midnight. My feet say it was gone one."
    access: [peer]
    situation: [routine]
    mood: [content]
    grants:
      - {fact_id: investigation.late_ferry, confidence: knows_of}

  # This one waits for that fact. Try: sr why ines_regrets_it
  - id: ines_regrets_it
    text: "What I said about the ferry. My feet are not reliable witnesses."
    access: [peer]
    situation: [routine]
    prerequisites:
      facts:
        - {fact_id: investigation.late_ferry, min_confidence: knows_of}
