"""The Celery app: on Redis where there is one, otherwise on a folder."""

import os

from celery import Celery, signals
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sourcemark.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would import every view into a worker

QUEUE_FOLDER = settings.DATA_DIR / "queue"

app = Celery("sourcemark", include=["grading.tasks"])
app.conf.update(
    task_ignore_result=True,
    # A message is only a hint. If it cannot be sent now, the sweeper sends another.
    task_publish_retry=False,
    broker_connection_timeout=2,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    # A busy worker must not sit on a message that an idle one could take.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    # Celery would reconnect to the database for every message. The runner checks the connection.
    CELERY_DB_REUSE_MAX=10_000,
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
