"""Tells what kind of thing a requirement asks for, and checks the kinds that need no reader."""
