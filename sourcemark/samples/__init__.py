"""The sample sources and essays, and what sets up the demo with them."""
