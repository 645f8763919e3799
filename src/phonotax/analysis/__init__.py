"""Studies built on models: comparisons, ratings, tableaux, searches and generation."""
