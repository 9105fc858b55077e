"""The demo’s article and essays, and what sets them up."""
