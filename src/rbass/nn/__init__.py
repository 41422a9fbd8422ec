"""Helpers for torch."""
