"""What a student is told about an essay, and how it is drawn and worded."""
