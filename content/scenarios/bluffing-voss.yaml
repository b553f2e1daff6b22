# yaml-language-server: $schema=../../schemas/scenario.schema.json
scenario: bluffing-voss
description: "With no proof and no informer, the detective claims both, and Voss supplies a name."
character: detective
steps:
  - enter: hub_office
  - talk: voss
  - expect:
      can_say: {voss: {voss_option_bluff: false}}
  - leave: voss

  - event: weigh_a_crate
  - event: pull_the_manifests
  - event: compare_the_rosters
  - idle: 1
  - expect:
      knows: {investigation.voss_ring_involvement: suspects}
      can_confront: {voss: false}

  - talk: voss
  - choose: voss_option_bluff
  - expect:
      line: voss_takes_the_bait
      knows: {investigation.drin_inspection_pattern: suspects}
      relationship: {voss: known}
      can_confront: {voss: false}
