"""The Celery app: on Redis where there is one, otherwise on a folder."""

import os

from celery import Celery, signals
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sourcemark.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would import every view into a worker

QUEUE_FOLDER = settings.DATA_DIR / "queue"
_WAKE = "sourcemark.wake"

app = Celery("sourcemark", include=["grading.tasks"])
app.conf.update(
    task_ignore_result=True,
    # Every worker hears every message, so a busy one cannot sit on what an idle one could do.
    # Not Kombu's `Broadcast`, whose exchange a sender never declares, so that nothing is sent.
    task_queues={_WAKE: {"exchange": _WAKE, "exchange_type": "fanout"}},
    task_default_queue=_WAKE,
    task_publish_retry=False,  # workers look for work unasked as well
    broker_connection_timeout=2,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    # With a limit, an acknowledgement that fails in an outage holds its slot for ever.
    worker_prefetch_multiplier=0,
    worker_enable_remote_control=False,
)
# A listener here makes Celery leave logging as the settings have it.
signals.setup_logging.connect(lambda **_: None, weak=False)

if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={
            "socket_timeout": 5,
            "socket_connect_timeout": 2,
            "max_retries": 0,
        },
    )
else:
    app.conf.update(
        broker_url="folder://unused",  # Kombu warns if there is no host
        broker_transport="sourcemark.processes.folder_transport:Transport",
        broker_transport_options={"folder": str(QUEUE_FOLDER)},
    )
