"""Responses that the views of several features share."""
