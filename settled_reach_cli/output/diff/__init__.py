"""A comparison of two versions, as text, Markdown and JSON."""
