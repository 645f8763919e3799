"""Models that sort words into populations, directly or by comparing absolute models."""
