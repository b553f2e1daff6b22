npc: halloran
lines:
  - {id: halloran_bark_queue, text: "If you aren't bleeding, there's a queue.", access: [public], situation: [routine]}
  - {id: halloran_bark_rash, text: "Everyone here has the same rash. I've started to think of it as a flag.", access: [public], situation: [routine]}
  - {id: halloran_bark_boil, text: "Boil it first. I don't care what the poster says.", access: [public], situation: [routine]}
  - {id: halloran_night, text: "I sleep on the examination table. It's the only flat thing I own.", access: [peer], situation: [night_shift]}
  - {id: halloran_peer, text: "I was going to be a surgeon. Somewhere with windows.", access: [peer], situation: [routine]}
  - {id: halloran_friend, text: "You look dreadful. I say that as a colleague.", access: [insider], situation: [routine]}
  - id: halloran_lie
    text: "He was drunk, he slipped, he drowned. I've written it down in that order."
    access: [public]
    situation: [routine]
    topic: [anton]
    lie: true
    prerequisites: {unless: {played: [halloran_confesses]}}
    grants: [{fact_id: investigation.anton_was_drunk}]
  - id: halloran_drawer_slip
    text: "Don't lean on that, it's the cold drawer. Samples. Nothing of interest."
    access: [public]
    situation: [routine]
    prerequisites: {facts: [{fact_id: behavioral.anton_teetotal}]}
    grants: [{fact_id: location.cold_drawer}]
  - {id: halloran_wary, text: "I'd like to know whether this is a consultation.", access: [authority], situation: [investigation]}
  - id: halloran_deflects
    text: "Labels come off in the cold. That could be anybody's blood."
    access: [public]
    situation: [confrontation]
    outcome: deflect
  - id: press_halloran_sister
    speaker: player
    text: "Same mother, different names. How long have you been tidying up after Odile?"
    access: [public]
    situation: [routine]
    once: true
    prerequisites: {played: [halloran_deflects], facts: [{fact_id: relationship.odile_halloran_siblings}]}
  - id: threaten_halloran
    speaker: player
    text: "I can have your licence by supper."
    access: [public]
    situation: [routine]
    once: true
    prerequisites: {played: [halloran_deflects], unless: {played: [halloran_confesses]}}
    effects: {relationship: {target: halloran, state: hostile}}
  - id: halloran_confesses
    text: "Since she was six. He was sober. A drunk gets no inquest, you see."
    replies_to: press_halloran_sister
    grants: [{fact_id: investigation.report_forged, confidence: knows_details}]
  - id: ask_halloran_amend
    speaker: player
    text: "A drunk gets no pension either. Write it again."
    access: [public]
    situation: [routine]
    once: true
    prerequisites: {played: [halloran_confesses], facts: [{fact_id: social.pension_void_if_drunk}]}
  - id: halloran_amends
    text: "I hadn't thought of the wife. Isn't that extraordinary? Give me the pen."
    replies_to: ask_halloran_amend
  - {id: halloran_hostile, text: "Write to the Board.", access: [hostile], situation: [routine]}
