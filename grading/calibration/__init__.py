"""The Scorer tab: which scorer is in use, how well it agrees, and what teaches it."""
