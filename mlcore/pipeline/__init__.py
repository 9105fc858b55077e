"""Runs essays through the steps in `steps.py`, or through only those that have changed."""
