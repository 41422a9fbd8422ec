"""Speech summarizers that skip the blocks that do not matter."""
