"""What is done with a submission: intake, assessment, review, feedback and exports."""
