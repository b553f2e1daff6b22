# From sr, which replaces it only while it is unedited (5e403f98).
scenario: why-bram_denies
character: detective
engine: current
steps:
  - talk: bram
    say: bram_on_time
  - event: read_the_log
  - confront: bram
    say: bram_denies
  - expect: {line: bram_denies}
