"""Rubrics: those shipped, saved and imported, what a criterion judges, and the total."""
