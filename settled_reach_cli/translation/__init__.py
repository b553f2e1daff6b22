"""Keeping translations in step with the English, and showing the story in one."""
