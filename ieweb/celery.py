"""The queue. Its messages only wake workers; the jobs themselves are rows in the database."""

import logging
from typing import Any
from zlib import crc32

from celery import Celery, signals
from django.conf import settings
from kombu.exceptions import OperationalError

app = Celery("ieweb", include=["annotate.jobs.tasks"], fixups=[])
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_redirect_stdouts=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
)
if settings.REDIS_URL:
    database = settings.DATABASES["default"]
    installation = crc32(f"{database['NAME']}".encode())
    app.conf.broker_url = settings.REDIS_URL
    app.conf.broker_transport_options = {
        "global_keyprefix": f"ieweb:{installation}:",  # installations that share a Redis must not take each other's
        "socket_connect_timeout": 1,
        "socket_timeout": 5,
        "max_retries": 0,
    }
else:
    app.conf.broker_url = "embedded://localhost"
    app.conf.broker_transport = "ieweb.broker:Transport"
    app.conf.broker_transport_options = {"path": settings.HOME / "broker.sqlite3"}


def wake(queue: str) -> None:
    """The job is stored already, so a lost message only delays it until the worker's sweeper sends another."""
    try:
        app.send_task("wake", args=[queue], queue=queue, ignore_result=True)
    except OperationalError as error:
        logging.getLogger(__name__).warning("The broker is not answering: %s", error)


def broker_answers() -> bool:
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone once this signal has a receiver."""
