"""Users, roles, classes, rosters and sign-in codes."""
