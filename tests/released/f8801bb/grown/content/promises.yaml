promises:
  - id: no_early_regret
    never: ines_regrets_it
    before: {facts: [{fact_id: investigation.late_ferry, min_confidence: knows_of}]}
  - id: the_hour_is_found
    can_always: {played: [ines_late_ferry]}
