variables:
  - {id: sluice_asked, range: [0, 3]}

npc: odile
lines:
  - {id: odile_bark_rail, text: "Stay behind the yellow line. It's the only thing here I've had repainted.", access: [public], situation: [routine]}
  - {id: odile_bark_pumps, text: "Six pumps, four working. That's a good year.", access: [public], situation: [routine]}
  - {id: odile_bark_quota, text: "Forty litres a head. I didn't pick the number.", access: [public], situation: [routine]}
  - {id: odile_morning, text: "Morning draw. Whole ward's boiling the same kettle.", access: [public], situation: [shift_start]}
  - {id: odile_night, text: "I like nights. You can hear which bearing is lying.", access: [peer], situation: [night_shift]}
  - {id: odile_on_anton, text: "Nineteen years, and he never once rounded up.", access: [peer], situation: [routine], topic: [anton]}
  - {id: odile_friend, text: "Sit. That crate's cleaner than it looks.", access: [insider], situation: [routine]}
  - id: ask_odile_sluice
    speaker: player
    text: "Was the sluice open that night?"
    access: [public]
    situation: [routine]
    prerequisites: {variables: {variable: sluice_asked, at_most: 2}, unless: {played: [odile_confesses]}}
    effects: {variables: {variable: sluice_asked, add: 1}}
  - id: odile_lie
    text: "The sluice was shut all night. I had the only key in my boot."
    replies_to: ask_odile_sluice
    lie: true
    prerequisites: {variables: {variable: sluice_asked, is: 1}}
    notes: "Too quick. She has rehearsed it."
    grants: [{fact_id: investigation.sluice_stayed_shut}]
  - id: odile_lie_again
    text: "Shut. Same as it was the last time you asked."
    replies_to: ask_odile_sluice
    priority: 4
    lie: true
    grants: [{fact_id: investigation.sluice_stayed_shut}]
  - id: odile_third_time
    text: "That's three times you've asked about the sluice. It hasn't got more open."
    replies_to: ask_odile_sluice
    prerequisites: {variables: {variable: sluice_asked, at_least: 3}}
  - {id: odile_wary, text: "You've got a look on. Say it or take it outside.", access: [authority], situation: [investigation]}
  - id: odile_confesses
    text: "Ten past two. I opened it. There was no tag on the wheel, I <i>looked</i>."
    access: [public]
    situation: [confrontation]
    outcome: confess
    notes: "Flat until the last word."
    grants:
      - {fact_id: investigation.odile_opened_sluice, confidence: knows_details}
      - {fact_id: investigation.odile_did_not_know}
  - id: ask_odile_where
    speaker: player
    text: "Nine thousand litres, Odile. Where did it go?"
    access: [public]
    situation: [routine]
    once: true
    prerequisites: {played: [odile_confesses]}
  - id: odile_underdeck
    text: "Down. There's two hundred people under this floor who aren't on anybody's list."
    replies_to: ask_odile_where
    grants:
      - {fact_id: contraband.underdeck_supplied, confidence: knows_details}
      - {fact_id: contraband.water_diverted, confidence: knows_details}
  - id: tell_odile_anton_knew
    speaker: player
    text: "Anton knew. He'd been shaving the meters for you for six years."
    access: [public]
    situation: [routine]
    once: true
    prerequisites: {played: [odile_confesses, read_the_notebook]}
  - id: odile_breaks
    text: "He never said. Six years I thought I was getting away with it."
    replies_to: tell_odile_anton_knew
    effects: {relationship: {target: odile, state: friendly}}
  - id: choose_charge
    speaker: player
    text: "Odile Marsh, I'm charging you with the death of Anton Brask."
    access: [public]
    situation: [routine]
    once: true
    prerequisites: {played: [odile_confesses], unless: {played: [choose_bury]}}
  - id: choose_bury
    speaker: player
    text: "The actuator failed. That's what I'll write. Keep the water running."
    access: [public]
    situation: [routine]
    once: true
    prerequisites: {played: [odile_underdeck, halloran_amends], unless: {played: [choose_charge]}}
  - id: ending_charged
    text: "Then somebody had better learn which way the wheel turns. They'll be dry by Thursday."
    replies_to: choose_charge
  - id: ending_buried
    text: "I'll hang his tag on it. Every night, before I turn it."
    replies_to: choose_bury
  - {id: odile_hostile, text: "Pump hall's closed to visitors.", access: [hostile], situation: [routine]}
