"""The summarizer pipeline's stages."""
