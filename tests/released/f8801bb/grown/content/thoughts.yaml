# yaml-language-server: $schema=../schemas/content.schema.json
# A line with a trigger is a thought. Try: sr simulate --trigger time_idle
character: detective
lines:
  - id: idle_waiting_room
    trigger: time_idle
    text: "Nine chairs, and every one of them faces the clock."

  # Once the fact is known, the higher priority takes over.
  - id: idle_missing_hour
    trigger: time_idle
    text: "An hour on open water, and nobody wrote it down."
    priority: 6
    prerequisites:
      facts:
        - {fact_id: investigation.late_ferry}
