# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# What people know before the story starts.
facts:
  - id: world.lattice_regulation_active
    description: "Every part of a neural lattice needs a Commission licence."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: world.unlicensed_lattice_demand
    description: "Plenty of people need parts sooner, or cheaper, than the law can supply them."
    characters: [smuggler]
    typical_confidence: [knows_of]

  - id: world.commission_sova_jurisdiction
    description: "How far a Commission warrant reaches on Sova, and where it stops."
    characters: [detective]
    typical_confidence: [knows_details]
