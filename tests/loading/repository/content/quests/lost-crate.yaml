id: lost_crate
title: The lost crate
steps:
  - {id: ask, text: Ask at the dock}
  - {talk: kael-davan}
facts: [contraband.ring_exists]
