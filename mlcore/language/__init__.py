"""Marks spelling, punctuation, capitals and grammar, and words in another language."""
