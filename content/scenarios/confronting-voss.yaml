# yaml-language-server: $schema=../../schemas/scenario.schema.json
scenario: confronting-voss
description: "A suspicion is enough for a bluff. An accusation takes the ledger."
character: detective
steps:
  - set: {location: dock}
  - event: weigh_a_crate
  - event: pull_the_manifests
  - event: compare_the_rosters
  - expect:
      line: detective_rosters
      knows: {investigation.voss_ring_involvement: knows_of}
      can_confront: {voss: false}
      can_say: {voss: {voss_denies_ledger: false}}

  - set: {location: hub_office}
  - talk: voss
    say: voss_door_is_open
  - choose: voss_option_bluff
  - expect:
      mood: {voss: suspicious}
      relationship: {voss: known}

  - event: find_the_ledger
  - expect:
      line: detective_ledger
      knows: {investigation.voss_ring_involvement: knows_details}
      can_confront: {voss: true}
      can_say: {voss: {voss_denies_ledger: true}}

  # His tolerance is high, so he denies it. That line's effect turns him hostile.
  - confront: voss
    say: voss_denies_ledger
  - expect:
      line: detective_after_confronting_voss
      relationship: {voss: hostile}

  # No `say` here: this is the only line he has left for the detective.
  - talk: voss
  - expect:
      line: voss_hostile
