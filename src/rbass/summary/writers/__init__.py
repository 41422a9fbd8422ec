"""Models that write a summary in their own words."""
