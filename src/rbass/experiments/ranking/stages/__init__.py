"""The ranking's stages."""
