"""From a recording or a transcript to a summary, with pretrained models."""
