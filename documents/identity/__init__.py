"""Whose an essay is, from its file name, its heading and the LMS that it came from."""
