"""How essays, articles, names and scores are shown, on whichever page."""
