"""The queue of background work: claims, leases and the runner."""
