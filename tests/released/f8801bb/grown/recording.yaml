# Recorded by sr play. `sr play FILE` checks it, and `sr play --after FILE` goes on from it.
scenario: recording
character: detective
engine: current
seed: 0
steps:
  - talk: bram
    say: bram_on_time
  - expect: {knows: {investigation.on_time: knows_of}}
  - ask: bram
  - expect: {line: [bram_weather]}
  - set: {relationship: {ines: known}}
  - talk: ines
    say: ines_late_ferry
  - expect: {knows: {investigation.late_ferry: knows_of}, contradicted: [investigation.late_ferry]}
  - observe: ines
  - idle: 1
    thought: idle_missing_hour
