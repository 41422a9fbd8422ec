"""The stage graph, and what runs and tracks it."""
