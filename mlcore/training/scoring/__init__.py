"""Fits the general scorer's blend to what the network made of prompts that it never saw."""
