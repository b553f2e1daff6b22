# yaml-language-server: $schema=../schemas/content.schema.json
# What must be true of every playthrough. Try: sr prove
promises:
  # Whatever the player has done, and however long they have waited, these are still within reach.
  - id: the_smuggler_can_see_kael_off
    description: "The smuggler's arc ends with Kael's goodbye."
    characters: [smuggler]
    can_always: {played: [kael_goodbye]}

  - id: the_detective_can_win_sera_back
    description: "The detective's arc ends with Sera handing over the scans."
    characters: [detective]
    can_always: {played: [sera_hands_over]}

  - id: the_route_can_be_drawn
    description: "The case does not depend on Voss or Renn, who may stop talking for good."
    characters: [detective]
    can_always: {played: [draw_the_route]}

  - id: naias_illness_can_be_learned
    description: "Neither character can make sense of Kael without it."
    can_always:
      facts:
        - {fact_id: investigation.naia_lattice_condition, min_confidence: knows_details}

  # Nothing is given away early.
  - id: naia_speaks_first
    description: "It is her illness, so Kael is not the one to break the news."
    never: kael_confides
    before: {played: [naia_tells_you]}

  - id: the_escape_stays_secret
    description: "He does not name the ship, or say goodbye, until he has opened up."
    never: [kael_the_plan, kael_goodbye]
    before: {played: [kael_confides]}

  - id: lera_keeps_the_fare_quiet
    description: "She mentions a hospital ship only to someone who knows who needs one."
    never: lera_kael_secret
    before:
      facts:
        - {fact_id: investigation.naia_lattice_condition, min_confidence: knows_of}

  - id: sera_confesses_first
    description: "She gives up the scans only when she has admitted to something."
    characters: [detective]
    never: sera_hands_over
    before:
      any_of:
        - {played: [sera_confesses]}
        - {played: [sera_confesses_scans]}

  - id: the_ledger_takes_legwork
    description: "The detective has read the manifests before searching Voss's office."
    characters: [detective]
    never: find_the_ledger
    before:
      facts:
        - {fact_id: investigation.manifest_discrepancy, min_confidence: knows_of}

  # Nothing outstays the moment it was written for.
  - id: kael_stops_lying
    description: "Having told the truth about B-7, he does not go back to the leaking seal."
    never: kael_lone_errand
    after: {played: [kael_confides]}

  - id: kael_confides_once
    description: "It costs him too much to say twice."
    never: kael_confides
    after: {played: [kael_confides]}

  - id: sera_stops_lying
    description: "After either confession, the alibi is gone."
    characters: [detective]
    never: sera_alibi
    after:
      any_of:
        - {played: [sera_confesses]}
        - {played: [sera_confesses_scans]}
