"""The one reading of a text that every later step shares."""
