"""How the scorer agrees with raters on prompts that it never saw."""
