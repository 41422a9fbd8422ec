"""Users' files: finding them, reading them and saving results."""
