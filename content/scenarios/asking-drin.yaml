# yaml-language-server: $schema=../../schemas/scenario.schema.json
scenario: asking-drin
description: "The same question three times, and twenty minutes in which to use the answer."
character: detective
steps:
  - talk: drin
    say: drin_bay_four
  - choose: drin_option_bay_four
  - choose: drin_option_bay_four
  - expect:
      line: drin_stalls

  - choose: drin_option_bay_four
  - expect:
      line: drin_cracks
  - choose: drin_option_what_trolley
  - expect:
      line: drin_no_trolley

  - wait: 19
  - event: follow_the_trolley
  - expect:
      knows: {investigation.corridor_regular_use: suspects}
      can_say: {drin: {drin_all_clear: false}}

  # No step names the trolley's leaving: it is automatic.
  - wait: 1
  - expect:
      can_say: {drin: {drin_all_clear: true}}
