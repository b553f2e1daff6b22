# yaml-language-server: $schema=../schemas/content.schema.json
npcs:
  - id: npc:ines-okoro
    name: Ines Okoro
    role: ferry_clerk
    aliases: [ines]
    locations: [ferry_desk]
  - id: npc:bram-holt
    name: Bram Holt
    role: pilot
    aliases: [bram]
    locations: [ferry_desk]
    tolerance: high

characters:
  - id: detective

events:
  - id: read_the_log
    grants: [{fact_id: investigation.late_ferry, confidence: knows_of}]
