"""Corpora, audio, features and blocks."""
