from grading.models.assessments import Assessment, CopyNotice, Suggestion
from grading.models.jobs import Job, Lane, Worker
from grading.models.reviews import Event, Release, Review, SavedComment, Score
from grading.models.scorers import TrainedScorer

__all__ = [
    "Assessment",
    "CopyNotice",
    "Event",
    "Job",
    "Lane",
    "Release",
    "Review",
    "SavedComment",
    "Score",
    "Suggestion",
    "TrainedScorer",
    "Worker",
]
