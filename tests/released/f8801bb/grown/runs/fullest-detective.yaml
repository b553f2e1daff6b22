# From sr, which replaces it only while it is unedited (afe25432).
scenario: fullest-detective
description: "The detective's run that hears the most lines."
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
  - ask: bram
    topic: ines
  - confront: bram
  - leave: bram
  - observe: ines
  - idle: 1
