"""What would play in one state, and how a fact spreads."""
