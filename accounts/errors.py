class Refused(Exception):
    """The user asked for something that cannot be done. The message is written to be shown."""
