# From sr, which replaces it only while it is unedited (59577f78).
scenario: missed-the_hour_is_found-detective
description: A run that never gets to the goal of the_hour_is_found.
character: detective
engine: current
seed: 630834705
steps:
  - event: read_the_log
  - wait: 1
  - idle: 1
  - enter: ferry_desk
  - wait: 1
  - converse: [ines, bram]
    seen: true
  - converse: [bram, ines]
    overheard: true
  - event: read_the_log
  - wait: 1
  - converse: [ines, bram]
    overheard: true
  - talk: ines
  - leave: ines
  - talk: bram
  - ask: bram
    about: ines
  - leave: bram
  - event: read_the_log
  - idle: 1
