"""Background work: the queue, its runner, and a module for each kind of job."""
