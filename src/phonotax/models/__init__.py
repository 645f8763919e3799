"""The kinds of model. Each scores, explains, saves and loads."""
