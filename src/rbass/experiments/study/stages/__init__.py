"""The study's stages."""
