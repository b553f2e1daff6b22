scenario: gated
character: detective
steps:
  - expect: {can_say: {oda: {oda_ring: false}}}
  - talk: oda
    say: oda_hello
  - expect: {can_say: {oda: {oda_hello: false}}}
  - learn: {fact_id: contraband.ring_exists}
  - talk: oda
    say: oda_ring
