events:
  - id: read_the_drum
    source: evidence
    prerequisites: {facts: [{fact_id: location.paper_drum}]}
    grants:
      - {fact_id: investigation.sluice_opened_0210, confidence: knows_details}
      - {fact_id: awareness.detective_has_log}
  - id: open_the_cold_drawer
    source: evidence
    prerequisites: {facts: [{fact_id: location.cold_drawer}]}
    grants: [{fact_id: investigation.blood_was_clean, confidence: knows_details}]
  - id: inspect_the_sluice
    grants: [{fact_id: investigation.tag_missing}]
  - id: flush_tank_four
    automatic: true
    prerequisites: {since: {played: bram_flush_warning, at_least: 20}}
  - id: climb_into_the_tank
    source: evidence
    location: tank_four
    prerequisites: {unless: {played: [flush_tank_four]}}
    grants: [{fact_id: investigation.chalk_tally, confidence: knows_details}]
  - id: read_the_notebook
    source: evidence
    prerequisites: {facts: [{fact_id: investigation.second_notebook}]}
    grants:
      - {fact_id: investigation.anton_cooked_meters, confidence: knows_details}
      - {fact_id: contraband.water_diverted}
  - id: watch_bram_work
    grants: [{fact_id: behavioral.bram_sleepless}]
