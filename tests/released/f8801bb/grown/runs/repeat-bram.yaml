# From sr, which replaces it only while it is unedited (7fed6fa7).
scenario: repeat-bram
description: Bram Holt says a line again.
character: detective
engine: current
seed: 1766570724
steps:
  - enter: ferry_desk
  - talk: bram
  - ask: bram
  - leave: bram
  - idle: 1
  - event: read_the_log
  - wait: 1
  - idle: 1
  - converse: [ines, bram]
    overheard: true
  - observe: bram
  - wait: 1
  - talk: bram
  - expect: {line: bram_on_ines}
