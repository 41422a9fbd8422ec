"""Scores of summaries and transcripts."""
