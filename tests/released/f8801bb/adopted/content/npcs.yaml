# yaml-language-server: $schema=../schemas/content.schema.json
# Inferred from how the lines are named. Correct the names and roles, delete anyone who is
# not a person, and give the main cast `tier: 1`. `tolerance`, `secrets` and `knows` can follow.
npcs:
  - id: npc:oda
    name: Oda
    role: chandler
    aliases: [chandler]
