"""From samples to the frames that a backbone reads."""
