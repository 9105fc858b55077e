"""Loads and runs models: weight files, pretrained networks and threads."""
