"""Why work that is owed has not been done yet, for the page that waits on it."""

from collections.abc import Collection

from grading.jobs import queue
from grading.models import Job, Lane

NO_WORKER = "No worker is running. Nothing is lost: the work goes on when one starts."


def reasons(jobs: Collection[Job]) -> list[str]:
    found = [job.message for job in jobs if job.message]
    if lanes := {job.lane for job in jobs if job.state != queue.FAILED}:
        attended = queue.attended_lanes()
        if Lane.GRADING in attended:  # graders take students' drafts too
            attended.add(Lane.DRAFTS)
        if lanes - attended:
            found.append(NO_WORKER)
    return list(dict.fromkeys(found))
