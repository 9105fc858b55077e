"""A teacher's rubric: `contents` takes the cells out of a file, and `understanding` reads them."""
