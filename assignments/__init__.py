"""What was set and handed in: prompts, rubrics, assignments and submissions."""
