"""From a transcript to its summary."""
