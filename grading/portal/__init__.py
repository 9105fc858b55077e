"""The student’s side: what they may see, and how they hand in."""
