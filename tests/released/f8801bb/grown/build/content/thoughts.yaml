# Written by `sr build`. Edit the source, not this file.
- id: idle_waiting_room
  character: detective
  text: "Nine chairs, and every one of them faces the clock."
  trigger: time_idle
  priority: 5
- id: idle_missing_hour
  character: detective
  text: "An hour on open water, and nobody wrote it down."
  trigger: time_idle
  priority: 6
  prerequisites:
    facts:
      - fact_id: investigation.late_ferry
        min_confidence: suspects
