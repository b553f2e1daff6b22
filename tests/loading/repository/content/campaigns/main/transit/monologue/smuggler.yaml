character: smuggler
lines:
  - id: pc_m_001
    text: "He is early, for once."
    trigger: observe_npc
    prerequisites:
      relationship: {target: "npc:kael-davan", state: friendly}
