# yaml-language-server: $schema=../../schemas/scenario.schema.json
scenario: lera-three-tiers
description: "Lera tells you a little more than you already know, and never more than that."
character: smuggler
steps:
  - set: {location: last_shift}
  - talk: lera
    say: lera_kael_surface
  - expect:
      knows: {behavioral.kael_behavioral_change: suspects}

  # She goes no further while it is only a suspicion.
  - expect:
      can_say:
        lera: {lera_kael_surface: true, lera_kael_real: false, lera_kael_secret: false}

  # Being sure opens the second tier, but not to someone who hardly knows her.
  - learn: {fact_id: behavioral.kael_behavioral_change, confidence: knows_of}
  - set: {confidence: {lera: suspects}}
  - expect:
      can_say: {lera: {lera_kael_real: false}}
  - set: {confidence: {lera: knows_of}}
  - ask: lera
    topic: kael
    say: lera_kael_real
  - expect:
      knows: {relationship.kael_naia_connection: knows_details}

  # The secret takes two things: knowing the story, and knowing Lera.
  - set: {confidence: {lera: knows_details}}
  - expect:
      can_say: {lera: {lera_kael_secret: false}}
  - set: {confidence: {lera: knows_of}}
  - learn: {fact_id: investigation.kael_exit_attempt, confidence: knows_of}
  - expect:
      can_say: {lera: {lera_kael_secret: false}}

  - set: {confidence: {lera: knows_details}}
  - ask: lera
    topic: kael
    say: lera_kael_secret
  - expect:
      knows: {knowledge.kael_exit_plan: knows_details}
