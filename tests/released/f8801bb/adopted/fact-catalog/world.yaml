# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# What people know before the story starts.
facts:
  - id: world.lattice_regulation_active
    description: "Lattice parts are regulated."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: world.unlicensed_lattice_demand
    description: "People want lattice parts that have no licence."
    characters: [smuggler]
    typical_confidence: [knows_of]

  - id: world.commission_sova_jurisdiction
    description: "What authority the Commission has on Sova."
    characters: [detective]
    typical_confidence: [knows_details]
