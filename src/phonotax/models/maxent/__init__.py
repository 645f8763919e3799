"""Maxent phonotactic grammars: the model, its fitting, and exchange with the Java learners."""
