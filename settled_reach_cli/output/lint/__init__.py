"""Findings, fixes and rule pages."""
