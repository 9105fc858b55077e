"""Trains the shared encoder's heads and the scoring network."""
