"""The teacher's page on one student: history, accommodations and changing class."""
