"""Transcripts, and the words and sentences in them."""
