"""Reasons for a teacher to look at an essay before trusting its suggested score."""
