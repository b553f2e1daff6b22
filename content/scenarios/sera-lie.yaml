# yaml-language-server: $schema=../../schemas/scenario.schema.json
scenario: sera-lie
description: "A friend gives Kael an alibi, and the detective's own eyes take it away."
character: detective
steps:
  # Nobody can ask about someone whom they have never heard of.
  - set: {confidence: {kael: suspects}}

  # `say` names the line to play. The step fails if that line could not play here.
  - ask: sera
    topic: kael
    say: sera_alibi
  - expect:
      knows: {investigation.kael_dock_alibi: knows_of}
      relationship: {sera: friendly}
      can_confront: {sera: false}

  - set: {location: corridor_b7}
  - event: see_kael_in_b7
  - expect:
      line: detective_sera_lied
      # Both facts stay, and the teller takes the blame.
      knows:
        investigation.kael_dock_alibi: knows_of
        investigation.kael_corridor_sighting: suspects
      contradicted: [investigation.kael_dock_alibi, investigation.kael_corridor_sighting]
      relationship: {sera: person_of_interest, kael: unknown}
      attributes: {sera: {contradiction_flagged: kael_dock_alibi}}
      can_confront: {sera: true}

  - talk: sera
    say: sera_questioned
  - choose: sera_option_the_lie
  - expect:
      mood: {sera: suspicious}

  - confront: sera
    say: sera_confesses_scans
  - expect:
      line: detective_after_confronting_sera
      knows: {investigation.sera_evidence_held: knows_details}
      relationship: {sera: person_of_interest}

  - choose: sera_option_forgive
  - expect:
      line: sera_hands_over
      relationship: {sera: friendly}
      knows: {investigation.kael_ring_membership: knows_details}
