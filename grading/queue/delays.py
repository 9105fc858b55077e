"""Why queued work has not been done yet, for the page that waits on it."""

from collections.abc import Collection

from assignments.storage import describe, disk_problem
from grading.models import Job
from grading.queue import claiming
from grading.queue.leases import attended_lanes

NO_WORKER = "No worker is running. Nothing is lost: the work goes on when one starts."


def reasons(jobs: Collection[Job]) -> list[str]:
    found = [job.message for job in jobs if job.message]
    lanes = {job.lane for job in jobs if job.state != claiming.FAILED}
    if lanes and lanes - attended_lanes():
        problem = disk_problem()  # which would keep workers from reporting in
        found.append(describe(problem) if problem else NO_WORKER)
    return list(dict.fromkeys(found))
