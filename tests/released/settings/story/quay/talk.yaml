- {id: oda_hello, text: "Mind the rope.", access: public, situation: greeting}
- {id: oda_rope, text: "Mind the rope.", access: public, situation: [routine, greeting]}
- {id: oda_scales, text: "Weigh it twice.", access: public, situation: routine}
- id: oda_tides
  text: "It came higher when I was small."
  access: [public]
  situation: [routine, storm]
  mood: [wistful]
  topic: [tides]
  audio_cue: gulls
