"""Trains the network that says whether an essay takes a position."""
