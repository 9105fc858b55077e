"""Files that a learning management system takes."""
