# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# Habits and tells, which take more than one look to notice.
facts:
  - id: behavioral.kael_evasion
    description: "Kael's eyes slide to his left on the words that are not true."
    characters: [smuggler]
    typical_confidence: [direct]
    external: true

  - id: behavioral.kael_behavioral_change
    description: "Kael has not been himself lately."
    characters: [smuggler]
    typical_confidence: [suspects, knows_of]

  - id: behavioral.sera_avoidance_pattern
    description: "Whatever room Torek walks into, Sera is soon out of."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_of]

  - id: behavioral.sera_topic_deflection
    description: "Sera changes the subject when it comes to the Commission or audits."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_of]

  - id: behavioral.sera_kiosk_pattern
    description: "You could set a clock by Sera's visits to one kiosk."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]

  - id: behavioral.sera_knowledge_detail
    description: "Sera lets slip more about cargo routing than she ought to know."
    characters: [smuggler]
    typical_confidence: [knows_of]

  - id: behavioral.voss_awareness
    description: "Voss always knows who is standing where."
    characters: [detective]
    typical_confidence: [suspects]
