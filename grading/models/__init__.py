from grading.models.articles import ArticleIndex
from grading.models.assessments import Assessment, CopyNotice, Suggestion
from grading.models.editor import ArticleFile, Trial
from grading.models.jobs import Job, Lane, Worker
from grading.models.pages import Page
from grading.models.responses import Reply, Tick
from grading.models.reviews import Event, Release, Review, SavedComment, Score
from grading.models.scorers import TrainedScorer
from grading.models.uploads import MoodleNumber, UnreadFile, Upload, UploadItem

__all__ = [
    "ArticleFile",
    "ArticleIndex",
    "Assessment",
    "CopyNotice",
    "Event",
    "Job",
    "Lane",
    "MoodleNumber",
    "Page",
    "Release",
    "Reply",
    "Review",
    "SavedComment",
    "Score",
    "Suggestion",
    "Tick",
    "TrainedScorer",
    "Trial",
    "UnreadFile",
    "Upload",
    "UploadItem",
    "Worker",
]
