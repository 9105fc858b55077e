"""Patterns of a few words that are wrong wherever they stand."""
