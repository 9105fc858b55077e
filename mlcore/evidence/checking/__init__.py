"""Checks what an essay reports against the article: numbers, names, direction and quotations."""
