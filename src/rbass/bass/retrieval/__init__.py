"""Summaries that draw on those of similar training recordings."""
