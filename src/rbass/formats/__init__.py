"""Summaries and transcripts as text, Markdown, HTML and captions."""
