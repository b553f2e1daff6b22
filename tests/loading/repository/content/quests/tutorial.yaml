steps:
  - {id: walk, text: Walk to the door, button: W}
