role: valve_hand
lines:
  - {id: hand_bark_wet, text: "Mind the wet bit. It's all the wet bit.", access: [public], situation: [routine]}
  - {id: hand_bark_gasket, text: "That gasket's older than my dad.", access: [public], situation: [routine]}
  - {id: hand_bark_left, text: "Lefty loosey. Except number three.", access: [public], situation: [routine]}
  - {id: hand_bark_socks, text: "Dry socks. That's all I'd ask for, if anyone asked.", access: [public], situation: [routine]}
  - {id: hand_bark_taste, text: "You stop tasting it after a year.", access: [public], situation: [routine]}
  - {id: hand_bark_gauge, text: "Tap the gauge. No, harder.", access: [public], situation: [routine]}
  - {id: hand_morning, text: "Pressure's up and I'm not.", access: [public], situation: [shift_start]}
  - {id: hand_evening, text: "Off the clock. Ask the teapot.", access: [public], situation: [bar_evening], location: teahouse}
  - {id: hand_night, text: "Nobody goes near Four after dark now.", access: [public], situation: [night_shift]}
  - {id: hand_on_foreman, text: "Foreman's fair. Shouts, but she shouts evenly.", access: [peer], situation: [routine], topic: [odile]}
  - {id: hand_after_charge, text: "Hope you like carrying buckets, Detective.", access: [public], situation: [routine], prerequisites: {played: [ending_charged]}}
  - {id: hand_after_bury, text: "Actuator, was it? Terrible things, actuators.", access: [public], situation: [routine], prerequisites: {played: [ending_buried]}}
  - {id: hand_hostile, text: "Talk to the union.", access: [hostile], situation: [routine]}
  - id: bram_flush_warning
    npc: bram
    text: "Want a look in Four, look now. We flush it in twenty minutes."
    access: [public]
    situation: [routine]
    once: true
    grants: [{fact_id: location.tank_flush_due}]
  - {id: bram_flushed, npc: bram, text: "Four's flushed. Clean as a plate.", access: [public], situation: [routine], prerequisites: {played: [flush_tank_four]}}
  - {id: bram_tired, npc: bram, text: "I'm fine. It's the lights.", access: [public], situation: [routine], prerequisites: {facts: [{fact_id: behavioral.bram_sleepless}]}}
  - id: ask_bram_tag
    npc: bram
    speaker: player
    text: "What's in your pocket, Bram? You keep checking it's still there."
    access: [peer]
    situation: [routine]
    once: true
    prerequisites: {facts: [{fact_id: behavioral.bram_sleepless}, {fact_id: investigation.tag_missing}]}
  - id: bram_tag
    npc: bram
    text: "I thought day shift had left it on. I was <i>tidying</i>."
    replies_to: ask_bram_tag
    grants: [{fact_id: investigation.bram_took_tag, confidence: knows_details}]
  - {id: bram_after, npc: bram, text: "Slept four hours. Is that allowed?", access: [peer], situation: [routine], prerequisites: {played: [bram_tag]}}
  - id: wick_knocking
    npc: wick
    text: "Pipes knocked just after two. Three big ones, like someone wanting in."
    access: [public]
    situation: [routine]
    topic: [sluice]
    grants: [{fact_id: investigation.pipes_knocked}]
  - id: wick_drum
    npc: wick
    text: "There's a paper drum behind pump two. Nobody ever told it to stop."
    access: [public]
    situation: [routine]
    topic: [sluice]
    prerequisites: {facts: [{fact_id: investigation.pipes_knocked}]}
    grants: [{fact_id: location.paper_drum}]
  - {id: wick_ghost, npc: wick, text: "I'm not saying ghost. I'm saying I bring a sandwich for it.", access: [peer], situation: [routine]}
  - {id: wick_heard, npc: wick, text: "Heard you've been reading our drum. Any good?", access: [public], situation: [routine], prerequisites: {npc_knows: {npc: wick, fact_id: awareness.detective_has_log}}}
