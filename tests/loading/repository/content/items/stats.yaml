attributes:
  strength: 3
  wits: 5
