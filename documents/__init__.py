"""Bytes in, a student hint and clean text out. Knows nothing of Django or of the models."""
