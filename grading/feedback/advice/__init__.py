"""What a student is told: one strength, a few next steps and a comment on each criterion."""
