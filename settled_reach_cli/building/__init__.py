"""The project as the game reads it: `sr build`, and its conformance cases."""
