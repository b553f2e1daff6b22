"""Faults that nobody promised against. Each check asks the solver, under the assumptions that promises have."""
