id: npc:oda-brill
name: Oda Brill-Hart
role: bartender
tier: 2
schedule: !Routine {morning: home, evening: bar}
