"""What recognition and punctuation errors cost a summary."""
