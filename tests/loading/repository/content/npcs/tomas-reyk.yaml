npc: tomas-reyk
name: Tomas Reyk
role: guard
