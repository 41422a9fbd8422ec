"""Fits the ranking by which `rbass summarize` picks its passages."""
