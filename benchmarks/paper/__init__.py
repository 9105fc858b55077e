"""Reproduces Zhang and Litman (2018) with their own word-level network."""
