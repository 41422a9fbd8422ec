"""Reads, checks, aligns and cuts a corpus."""
