"""Handing in, correcting, regrading and deleting one essay."""
