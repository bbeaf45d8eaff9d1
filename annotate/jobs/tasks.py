from celery import shared_task

from annotate.jobs.worker import Worker


@shared_task(name="wake")
def wake(queue: str) -> None:
    Worker.of(queue).drain()
