"""Which scores teach which suggestions, and the scorers trained on them."""
