"""Backbones, memory, the gate, the block loop and search."""
