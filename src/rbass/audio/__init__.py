"""Recordings as samples, and the speech in them."""
