"""Users, classes, enrolments and the ways to sign in."""
