# Recorded by sr play. `sr play FILE` checks it, and `sr play --after FILE` goes on from it.
scenario: recording
character: detective
engine: current
seed: 0
steps:
  - talk: ines
    say: ines_timetable
  - set: {relationship: {ines: known}}
  - ask: ines
    say: ines_late_ferry
  - expect: {knows: {investigation.late_ferry: knows_of}}
  - trigger: time_idle
    say: idle_missing_hour
  - wait: 1
