from assignments.models.assignments import Assignment, Excusal, Waiver
from assignments.models.files import DiscardedFile, StoredFile
from assignments.models.prompts import (
    Article,
    Criterion,
    Prompt,
    PromptPicture,
    PromptVersion,
    Requirement,
)
from assignments.models.rubrics import SavedRubric
from assignments.models.submissions import Revision, Submission, WorkingDraft

__all__ = [
    "Article",
    "Assignment",
    "Criterion",
    "DiscardedFile",
    "Excusal",
    "Prompt",
    "PromptPicture",
    "PromptVersion",
    "Requirement",
    "Revision",
    "SavedRubric",
    "StoredFile",
    "Submission",
    "Waiver",
    "WorkingDraft",
]
