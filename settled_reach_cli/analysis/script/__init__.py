"""What a translator or an actor is told about each line."""
