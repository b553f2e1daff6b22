npc: junia
lines:
  - {id: junia_bark_boots, text: "They sent his boots back. Still wet.", access: [public], situation: [routine]}
  - {id: junia_bark_soup, text: "People keep bringing soup. It's mostly water, I can't look at it.", access: [public], situation: [routine]}
  - {id: junia_bark_ration, text: "His ration came this morning. Forty litres.", access: [public], situation: [routine]}
  - {id: junia_night, text: "This is when he'd go out. I still wake up for the door.", access: [peer], situation: [night_shift]}
  - {id: junia_friend, text: "You can have his chair. It's only a chair.", access: [insider], situation: [routine]}
  - id: junia_teetotal
    text: "Drunk? Eleven years dry. He wouldn't eat a trifle."
    access: [public]
    situation: [routine]
    topic: [anton]
    prerequisites: {facts: [{fact_id: investigation.anton_was_drunk}]}
    grants: [{fact_id: behavioral.anton_teetotal, confidence: knows_details}]
  - id: junia_pension
    text: "It's one word on a form, and it's the whole pension."
    access: [public]
    situation: [routine]
    prerequisites: {facts: [{fact_id: investigation.anton_was_drunk}]}
    grants: [{fact_id: social.pension_void_if_drunk}]
  - id: ask_junia_tally
    speaker: player
    text: "He chalked sums on the tank wall. Did he ever copy them out?"
    access: [public]
    situation: [routine]
    once: true
    prerequisites: {facts: [{fact_id: investigation.chalk_tally}]}
  - id: junia_notebook
    text: "In the flour tin. He thought I didn't bake."
    replies_to: ask_junia_tally
    grants: [{fact_id: investigation.second_notebook}]
  - id: tell_junia_sober
    speaker: player
    text: "The report's been changed. It says sober."
    access: [public]
    situation: [routine]
    once: true
    prerequisites: {played: [halloran_amends]}
  - id: junia_thanks
    text: "Read it to me. Just that line."
    replies_to: tell_junia_sober
    effects: {relationship: {target: junia, state: friendly}}
  - {id: junia_after_charge, text: "Odile sat with me that first night. Did she know, then?", access: [public], situation: [routine], prerequisites: {played: [ending_charged]}}
  - {id: junia_after_bury, text: "A part failed. I suppose I can hate a part.", access: [public], situation: [routine], prerequisites: {played: [ending_buried]}}
  - {id: junia_hostile, text: "Please go.", access: [hostile], situation: [routine]}
  - {id: junia_boils, text: "Everyone in this ward knows something, and they all bring soup.", access: [public, hostile], situation: [confrontation], outcome: deflect}
  - {id: junia_morning, text: "I packed his lunch. I'd done it before I was properly awake.", access: [public], situation: [shift_start]}
  - {id: junia_peer, text: "He counted stairs. Out loud, on our honeymoon.", access: [peer], situation: [routine]}
