scenario: stranger
steps:
  - ask: bram
    topic: ines
    say: bram_on_ines
