engine: {greeting: true, greeting_first: true, confrontation_mood: true}
rules: {direct-gate: error, unused-fact: warning, duplicate-text: info, silent-state: "off"}
exclude: ["story/drafts/**"]
defaults:
  "story/quay/talk.yaml": {npc: oda, role: weigher, location: quay, character: auditor}
extra_keys: [audio_cue]
paths: {content: story, fact_catalog: catalog}
limits: {file_bytes: 100000, depth: 20, alias_expansion: 10}
vocabulary:
  situations: [storm]
  moods: [wistful]
  triggers: [hear_bell]
  topics: [tides]
  categories: [weather]
assumed:
  base_weight: 2
  decay_minutes: 5
  pressure_after_boiling: 10
  gossip_low: 0.1
  gossip_medium: 0.2
  gossip_high: 0.4
  volunteer: 0.3
  trust_known: 1.25
  trust_friendly: 3
  trust_wary: 0.25
  stress: 2
  pressure: 4
  recent: 5
  recent_minutes: 20
