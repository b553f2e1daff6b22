# Cistern Ward. Anton Brask, meter reader, drowned in Tank Four at ten past two.
npcs:
  - id: npc:odile-marsh
    name: Odile Marsh
    role: pump_foreman
    aliases: [odile]
    locations: [pump_hall, teahouse]
    prerequisites: {unless: {played: [choose_charge]}}
    tolerance: low
    gossip: low
    secrets: [investigation.odile_opened_sluice, contraband.water_diverted]
    knows: {investigation.odile_opened_sluice: knows_details, contraband.water_diverted: knows_details}
  - id: npc:bram-teague
    name: Bram Teague
    role: valve_hand
    aliases: [bram]
    locations: [pump_hall, teahouse]
    gossip: low
    knows: {location.tank_flush_due: knows_of}
  - id: npc:wick-sorrel
    name: Wick Sorrel
    role: valve_hand
    aliases: [wick]
    locations: [tank_four, teahouse]
    gossip: high
    knows: {investigation.pipes_knocked: knows_of}
  - id: npc:iven-halloran
    name: Iven Halloran
    role: ward_medic
    aliases: [halloran]
    locations: [clinic]
    tolerance: medium
    gossip: low
    secrets: [investigation.report_forged]
    knows: {investigation.report_forged: knows_details}
  - id: npc:pia-quill
    name: Pia Quill
    role: tea_keeper
    aliases: [quill]
    locations: [teahouse]
    gossip: high
    knows: {relationship.odile_halloran_siblings: knows_of, social.anton_owed_money: knows_of}
  - id: npc:junia-brask
    name: Junia Brask
    role: widow
    aliases: [junia]
    locations: [brask_flat, teahouse]
    knows: {behavioral.anton_teetotal: knows_details}

characters:
  - id: detective
    knows: {investigation.anton_drowned: knows_details}

triangles:
  - id: the_cover_up
    members: [odile, halloran, junia]
    facts: [investigation.report_forged, awareness.detective_has_log]
