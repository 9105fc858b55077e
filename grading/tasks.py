from celery import shared_task

from grading.jobs.runner import run_next


@shared_task(name="grading.work")  # type: ignore[untyped-decorator]
def work(lane: str) -> None:
    """Safe to lose or to deliver twice: what to do is claimed from the database."""
    run_next(lane)
