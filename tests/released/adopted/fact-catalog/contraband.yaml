# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# The trade itself.
facts:
  - id: contraband.ring_exists
    description: "Somebody is running goods past customs at Sova."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_details]

  - id: contraband.ring_lattice_components
    description: "The everyday cargo is implant upgrades that carry no licence."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: contraband.ring_medical_components
    description: "Some crates hold clinic stock, lifted from Syndic shipments."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: contraband.supply_chain
    description: "Who loses the parts upstream, and how the loss is written off."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: contraband.severance_tech_presence
    description: "The gear that blinds the cameras looks like Severance work."
    characters: [detective]
    typical_confidence: [suspects]

  - id: contraband.drop_tonight
    description: "The next delivery comes in before morning."
    characters: [smuggler]
    typical_confidence: [knows_details]
