"""One reader for each file format. `documents.reading` chooses between them."""
