"""The one Celery task. What to do is claimed from the database, so it only wakes the worker."""

from celery import shared_task

from grading.queue import waking, worker


@shared_task(name=waking.TASK)  # type: ignore[untyped-decorator]
def work() -> None:
    worker.wake()
