id: npc:kael-davan
name: Kael A. Davan
role: dock-worker
tier: 1
tells:
  - {trigger: lying, text: rubs his wrist}
secret: contraband.ring_exists
