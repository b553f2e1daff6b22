"""Conformance cases: whole states, each with what the `shipped` profile plays in it."""
