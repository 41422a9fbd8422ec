"""Trains summarizers, and compares their policies."""
