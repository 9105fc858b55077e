"""Feedback as PDF."""
