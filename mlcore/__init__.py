"""Reads essays: evidence, task requirements, flags and suggested scores. No Django."""
