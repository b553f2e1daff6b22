"""Where each NPC has something to say, and how much there is to record."""
