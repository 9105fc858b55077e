import logging

from celery import shared_task

from grading.jobs.runner import run_all

logger = logging.getLogger(__name__)


@shared_task(name="grading.work")  # type: ignore[untyped-decorator]
def work(lane: str) -> None:
    """Safe to lose or to deliver twice: what to do is claimed from the database."""
    try:
        run_all(lane)
    except Exception:  # Celery would log the error's message, which may quote an essay
        logger.exception("Work on the %s queue was broken off. The sweeper will recover it.", lane)
