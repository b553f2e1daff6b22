"""Checked data to the model."""
