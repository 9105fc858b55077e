"""Trains the network that finds sentences on another topic."""
