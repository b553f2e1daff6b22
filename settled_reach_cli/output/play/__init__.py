"""Transcripts and the journal."""
