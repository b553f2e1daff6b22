# yaml-language-server: $schema=../schemas/content.schema.json
npcs:
  - id: npc:ines-okoro
    name: Ines Okoro
    role: ferry_clerk
    aliases: [ines]
    locations: [ferry_desk]

characters:
  - id: detective
