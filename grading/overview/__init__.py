"""Many essays at a glance: the home page, the class grid, the class table and insights."""
