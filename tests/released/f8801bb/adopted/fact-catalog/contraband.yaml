# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# The trade itself.
facts:
  - id: contraband.ring_exists
    description: "Somebody is running goods past customs at Sova."
    characters: [smuggler, detective]
    typical_confidence: [suspects, knows_details]

  - id: contraband.ring_lattice_components
    description: "The ring's cargo is lattice upgrades that carry no licence."
    characters: [smuggler, detective]
    typical_confidence: [knows_of, knows_details]

  - id: contraband.ring_medical_components
    description: "Some of the ring's cargo is medical lattice parts, taken from Syndic supplies."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: contraband.supply_chain
    description: "Where the ring gets its parts."
    characters: [smuggler, detective]
    typical_confidence: [knows_details]

  - id: contraband.severance_tech_presence
    description: "Somebody on the station has Severance gear for defeating surveillance."
    characters: [detective]
    typical_confidence: [suspects]

  - id: contraband.drop_tonight
    description: "The ring has a delivery due tonight."
    characters: [smuggler]
    typical_confidence: [knows_details]
