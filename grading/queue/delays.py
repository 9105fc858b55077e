"""Why work that is owed has not been done yet, for the page that waits on it."""

from collections.abc import Collection

from grading.models import Job, Lane
from grading.queue import claiming

NO_WORKER = "No worker is running. Nothing is lost: the work goes on when one starts."


def reasons(jobs: Collection[Job]) -> list[str]:
    found = [job.message for job in jobs if job.message]
    if lanes := {job.lane for job in jobs if job.state != claiming.FAILED}:
        attended = claiming.attended_lanes()
        if Lane.GRADING in attended:  # graders take students' drafts too
            attended.add(Lane.DRAFTS)
        if lanes - attended:
            found.append(NO_WORKER)
    return list(dict.fromkeys(found))
