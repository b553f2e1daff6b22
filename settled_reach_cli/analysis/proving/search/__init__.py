"""Searching the engine's states, for what no simpler argument settles."""
