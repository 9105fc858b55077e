"""Finds whether, and where, an essay answers each task requirement."""
