"""Many essays at a glance: the home page, the class grid and the class table."""
