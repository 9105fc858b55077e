"""A teacher's review of one essay: its state, edits, scores and release."""
