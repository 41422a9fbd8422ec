"""Finds the blocks of a transcript that bear on a query."""
