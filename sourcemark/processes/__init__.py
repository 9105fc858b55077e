"""Running and watching the workers and the scheduler."""
