npcs:
  - {id: "npc:kael-davan", spawn: [4, 9], facing: north}
