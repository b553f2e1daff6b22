"""What will players hear? Simulated players, and the figures from their runs."""
