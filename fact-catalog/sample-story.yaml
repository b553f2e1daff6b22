# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# The sample's own facts, which are no part of the default catalog: the stories people tell.
# A character who holds both sides of a `contradicts` notices.
facts:
  - id: investigation.kael_dock_alibi
    description: "Kael spent the whole of second shift on the loading floor."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]
    contradicts: [investigation.kael_corridor_sighting, investigation.kael_corridor_meeting]

  - id: investigation.kael_lone_errand
    description: "Kael went to B-7 by himself, to see to a leaking seal."
    characters: [smuggler, detective]
    typical_confidence: [knows_of]
    contradicts: [investigation.kael_unknown_contact]

  - id: investigation.scales_faulty
    description: "The weights disagree because the dock scales are worn out."
    characters: [detective]
    typical_confidence: [knows_of]
    contradicts: [investigation.scales_sound]

  - id: investigation.scales_sound
    description: "The dock scales are true to the gram."
    characters: [detective]
    typical_confidence: [knows_of]
