scenario: denial
steps:
  - talk: bram
    say: bram_on_time
  - event: read_the_log
  - confront: bram
    say: bram_denies
  - expect:
      relationship: {bram: hostile}
