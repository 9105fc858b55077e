"""One reader for each file format. `documents.read` chooses between them."""
