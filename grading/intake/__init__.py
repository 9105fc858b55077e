"""From uploaded files to submissions: storing, reading, matching and reporting."""
