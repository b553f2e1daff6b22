# yaml-language-server: $schema=../../schemas/content.schema.json
# Kael Davan jokes when he is happy and jokes harder when he is not.
# Try: sr simulate --npc kael --count 3
npc: kael
lines:
  # Greetings. A tier 1 NPC owes four: stranger, friend, suspect and strained. The game does not
  # play them yet, so lint calls them dormant. Hear them with `--engine intended`.
  - id: kael_greet_stranger
    text: "Kael Davan. If you're lost, I can help. If you're freight, lie down."
    access: [public]
    situation: [greeting]
    mood: [content]

  - id: kael_greet_friend
    text: "There you are. I've been saving a complaint for you since breakfast."
    access: [peer, insider]
    situation: [greeting]
    mood: [warm, content]

  - id: kael_greet_suspect
    text: "Again? I'll start putting you on my timesheet."
    access: [authority]
    situation: [greeting]
    mood: [focused]

  - id: kael_greet_strained
    text: "Say it from there. I can hear you fine from there."
    access: [peer, insider]
    situation: [greeting]
    mood: [suspicious, frustrated]
    notes: "Keeps working, with his back half turned."

  - id: kael_greet_walked_off
    text: "I finished that sentence without you. It was a good one, too."
    access: [peer, insider]
    situation: [greeting]
    mood: [suspicious]

  # Everyday talk. `routine` is always active and `public` is open to all but enemies, so this
  # first line keeps him from ever falling silent.
  - id: kael_mind_the_crane
    text: "They've fixed Crane Two again. Stand somewhere else for a few days."
    access: [public]
    situation: [routine]
    topic: [cargo]

  # A line is four times as likely when the NPC is in one of its moods.
  - id: kael_small_talk
    text: "Forty crates of wedding cutlery, bound for a mining rock with nine people on it. I'm rooting for them."
    access: [peer, insider]
    situation: [routine]
    mood: [content, warm]
    topic: [cargo]

  - id: kael_half_a_lunch
    text: "Have half. The wrapper says it's fish, and I don't want to face that alone."
    access: [insider]
    situation: [social]
    mood: [content]

  - id: kael_naia_and_the_kettle
    text: "Naia's had our kettle in pieces for a week. It worked before. She says that's no reason not to understand it."
    access: [peer, insider]
    situation: [social]
    mood: [warm]
    topic: [naia]
    grants:
      - {fact_id: relationship.kael_naia_connection, confidence: knows_of}
    notes: "Grumbling, and plainly besotted."

  # `real` opens once you know someone; `secret` needs a friend you know in detail.
  - id: kael_route
    text: "Ours is the one marked 'pickles'. Try to look like someone who'd order that many."
    character: smuggler
    access: [insider]
    situation: [routine]
    trust: real
    mood: [focused]
    topic: [ring]
    prerequisites:
      facts:
        - {fact_id: knowledge.ring_routing_knowledge, min_confidence: knows_details}
    grants:
      - {fact_id: investigation.kael_ring_membership, confidence: knows_of}
    notes: "Low, without moving his lips much."

  - id: kael_morning
    text: "Don't be cheerful at me. I've only the one eye open and I need it for the forklift."
    access: [public]
    situation: [shift_start]
    mood: [content, frustrated]

  - id: kael_night
    text: "Hear that tick? That's the hull cooling. Nine years, and I still think it's someone wanting in."
    access: [peer, insider]
    situation: [night_shift]
    mood: [content, warm]

  - id: kael_at_the_bar
    text: "Just the one for me. I'm saving up. No, not for anything. It's a hobby."
    access: [peer, insider]
    situation: [bar_evening]
    location: last_shift
    mood: [warm, content]

  - id: kael_getting_acquainted
    text: "You found the place twice. That's better than most of our freight."
    access: [public, peer]
    situation: [arrival]
    mood: [content]

  - id: kael_hostile
    text: "I lift things for a living. Don't stand where I might put one down."
    access: [hostile]
    situation: [routine]
    mood: [hostile]

  # `speaker: player` makes a line an option to choose. Its effects apply when it is chosen.
  - id: kael_option_lend_a_hand
    text: "That strap's about to go. Here, I'll take the other end."
    speaker: player
    character: detective
    access: [public]
    situation: [routine]
    prerequisites:
      relationship: {target: kael, state: unknown}
    effects:
      relationship: {target: kael, state: known}
      entities: {entity: kael, confidence: knows_of}

  # Gates can ask what the NPC knows, as well as what the player does.
  - id: kael_guarded
    text: "Busy, that's all. Let's not stand together so much. People will think we get on."
    character: smuggler
    access: [peer, insider]
    situation: [routine]
    mood: [content, suspicious]
    topic: [commission]
    prerequisites:
      npc_knows:
        - {npc: kael, fact_id: awareness.detective_presence}
    effects:
      mood: {target: kael, mood: suspicious}
      entity_attributes: {entity: kael, key: behavior_flags, value: avoidance}
    notes: "The joke arrives on time, but there is nothing in it."

  - id: kael_heard_the_talk
    text: "Voss asked after my health today. Nine years, and he's never once wondered if I had any."
    access: [peer, insider]
    situation: [routine]
    mood: [suspicious, frustrated]
    topic: [rumour]
    prerequisites:
      knows_that:
        - {npc: voss, fact_id: investigation.kael_corridor_meeting}

  - id: kael_sleeping_badly
    text: "I'm sleeping badly. It's the mattress. I've had a word with it."
    character: smuggler
    access: [peer, insider]
    situation: [routine]
    trust: real
    topic: [kael]
    prerequisites:
      facts:
        - {fact_id: behavioral.kael_behavioral_change, min_confidence: knows_of}

  - id: kael_detective_warning
    text: "If the Commission asks, you and I have only ever discussed lunch. It's very nearly true."
    character: smuggler
    access: [insider]
    situation: [routine]
    trust: real
    mood: [focused]
    topic: [commission]
    prerequisites:
      facts:
        - {fact_id: awareness.detective_investigating_ring, min_confidence: knows_of}

  # The character believes a lie. `lie: true` asks lint to check that something can expose it.
  - id: kael_lone_errand
    text: "B-7? Weeping seal. Just me and a tube of gasket paste. We're very happy together."
    access: [peer, authority]
    situation: [routine]
    topic: [corridor]
    prerequisites:
      facts:
        - {fact_id: investigation.kael_corridor_meeting, min_confidence: suspects}
      unless: {played: [kael_confides]}  # once he has told the truth, he drops the story
    grants:
      - {fact_id: investigation.kael_lone_errand, confidence: knows_of}
    lie: true
    notes: "Too quick. He has rehearsed it."

  - id: kael_questioned
    text: "It comes off the ship, I put it on the floor. If there's a plot in that, nobody's told me my lines."
    access: [authority]
    situation: [investigation]
    mood: [focused, suspicious]
    topic: [cargo]

  - id: kael_leave_her_out
    text: "Ask me anything you like about me. That's the whole of the offer."
    access: [authority]
    situation: [investigation]
    mood: [suspicious, frustrated]
    topic: [naia]
    prerequisites:
      facts:
        - {fact_id: relationship.kael_naia_connection, min_confidence: knows_of}

  # Confrontations. His tolerance is medium, so he deflects. Keep one reply ungated and open to
  # everyone.
  - id: kael_deflects  # sr: ignore[stale-lie] he has other secrets, and this must always be open
    text: "That's a lot of weight to put on one hook. Check your rigging and come back to me."
    access: [public, hostile]
    situation: [confrontation]
    outcome: deflect

  - id: kael_deflects_contact
    text: "So I know somebody you don't. It's a big station. I'd have thought you of all people could leave a box shut."
    character: smuggler
    access: [peer, authority]
    situation: [confrontation]
    outcome: deflect
    mood: [suspicious, content]
    topic: [corridor]
    prerequisites:
      facts:
        - {fact_id: investigation.kael_unknown_contact, min_confidence: knows_of}
      unless: {played: [kael_confides]}
    notes: "Hurt, and using it."

  # With no `outcome`, a confrontation line also plays when his triangle boils over.
  - id: kael_boils_over
    text: "Everyone's so concerned. Sera's concerned. The bar's concerned. Could one of you be concerned somewhere she can't hear it?"
    access: [public, hostile]
    situation: [confrontation]
    mood: [frustrated]
    notes: "The only time he raises his voice."

  # The way back. This option mends the friendship and opens his secrets.
  - id: kael_option_offer_help
    text: "I've talked to Naia. I haven't come to stop you. Tell me what needs carrying."
    speaker: player
    access: [peer]
    situation: [routine]
    topic: [naia]
    prerequisites:
      facts:
        - {fact_id: investigation.naia_lattice_condition, min_confidence: knows_details}
    effects:
      relationship: {target: kael, state: friendly}
      mood: {target: kael, mood: warm}
      entities: {entity: kael, confidence: knows_details}

  - id: kael_confides
    text: "Last month she called me by her brother's name, and then she apologised to him. I'm done with all this. I'm taking her somewhere with doctors."
    access: [insider]
    situation: [routine]
    trust: secret
    mood: [warm]
    topic: [leaving]
    prerequisites:
      facts:
        - {fact_id: investigation.naia_lattice_condition, min_confidence: knows_details}
    grants:
      - {fact_id: investigation.kael_exit_attempt, confidence: knows_details}
    once: true
    notes: "No joke comes. Leave room where it would have been."

  # What he confided fades, and he will not say it twice. So this asks what has played.
  - id: kael_the_plan
    text: "Hospital ship, audit morning, two bunks by the laundry. Everyone who'd miss me will be busy shredding."
    access: [insider]
    situation: [routine]
    trust: secret
    topic: [leaving]
    prerequisites:
      played: [kael_confides]
    grants:
      - {fact_id: knowledge.kael_exit_plan, confidence: knows_details}

  - id: kael_goodbye
    text: "You can have my locker. Kick it low on the left. I never told anyone else that."
    access: [insider]
    situation: [routine]
    trust: secret
    mood: [warm]
    topic: [leaving]
    prerequisites:
      played: [kael_confides]
      facts:
        - {fact_id: knowledge.kael_exit_plan, min_confidence: knows_details}
    once: true
    ending: true  # `sr prove` checks that some ending is always within reach
    notes: "This is the goodbye, and both of them know it."
