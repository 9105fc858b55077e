"""LTI 1.3: launches, rosters and grades, for Canvas, Moodle and other LMSs."""
