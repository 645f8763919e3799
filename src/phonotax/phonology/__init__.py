"""Segments, features, transcriptions, syllables, lexicons and patterns."""
