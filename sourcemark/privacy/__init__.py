"""A student’s records: exporting them, erasing them, and how long they are kept."""
