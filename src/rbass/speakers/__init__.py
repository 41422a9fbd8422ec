"""Who speaks: the words of a recording, grouped by voice."""
