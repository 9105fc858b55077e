"""Setting work: writing a prompt, and assigning it to a class."""
