"""The method: BASS reads a recording in blocks, and R-BASS drops those that do not matter."""
