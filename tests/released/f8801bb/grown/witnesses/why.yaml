# From sr, which replaces it only while it is unedited (efd78b65).
scenario: why-ines_regrets_it
character: detective
engine: current
steps:
  - set: {relationship: {ines: known}}
  - talk: ines
    say: ines_late_ferry
  - talk: ines
    say: ines_regrets_it
  - expect: {line: ines_regrets_it}
