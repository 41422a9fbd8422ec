"""Fetching models, and setting up the engines that run them."""
