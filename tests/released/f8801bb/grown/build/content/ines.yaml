# Written by `sr build`. Edit the source, not this file.
- id: ines_timetable
  role: ferry_clerk
  npc: npc:ines-okoro
  text: "The timetable is on the wall. I only apologise for it."
  access: [public]
  trust: surface
  situation: [routine]
- id: ines_late_ferry
  role: ferry_clerk
  npc: npc:ines-okoro
  text: "The log says midnight. My feet say it was gone one."
  access: [peer]
  trust: surface
  situation: [routine]
  mood: [content]
- id: ines_regrets_it
  role: ferry_clerk
  npc: npc:ines-okoro
  text: "What I said about the ferry. My feet are not reliable witnesses."
  access: [peer]
  trust: surface
  situation: [routine]
  prerequisites:
    facts:
      - fact_id: investigation.late_ferry
        min_confidence: knows_of
