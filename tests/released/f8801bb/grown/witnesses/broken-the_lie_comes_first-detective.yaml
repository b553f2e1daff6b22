# From sr, which replaces it only while it is unedited (548004f7).
scenario: broken-the_lie_comes_first-detective
character: detective
engine: current
steps:
  - set: {relationship: {ines: known}}
  - talk: ines
    say: ines_late_ferry
  - talk: bram
    say: bram_on_time
  - expect: {line: bram_on_time}
