"""One process of `ieweb serve`: `python -m ieweb.child web HOST PORT COUNT`, or the name of a queue."""

import gc
import os
import socket
import sys
import warnings
from collections.abc import Callable
from threading import Thread

import django

from ieweb.runtime import tune_process


def run_web(host: str, port: str, count: str) -> None:
    import uvicorn

    from annotate.live import feed
    from ieweb.asgi import application
    from ieweb.celery import app

    app.finalize()
    gc.freeze()
    # A view gives the interpreter up at every query. By default it then waits 5 ms for a busy thread to give it back.
    sys.setswitchinterval(0.0003)
    # No access log: the setup link is a secret.
    config = uvicorn.Config(
        application, host=host, port=int(port), log_level="warning", lifespan="off", timeout_graceful_shutdown=3
    )
    server = uvicorn.Server(config)

    def stop() -> None:
        feed.is_closed = server.should_exit = True

    _when_input_closes(stop)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    server.run([socket.create_server((host, int(port)), family=family, reuse_port=True)] if int(count) > 1 else None)


def run_worker(queue: str) -> None:
    from celery.exceptions import SecurityWarning

    from annotate.jobs.worker import Worker
    from ieweb.celery import app

    worker = Worker.of(queue)

    def stop() -> None:
        try:
            worker.retire()
        finally:
            os._exit(0)  # every job is safe to break off

    _when_input_closes(stop)
    if hasattr(os, "nice"):  # saving an edit goes before learning from it
        os.nice(15 if queue == "bulk" else 5)
    warnings.simplefilter("ignore", SecurityWarning)  # six lines on running as root, which matters with pickle alone
    worker.start()
    gc.freeze()
    quiet = ["--without-mingle", "--without-gossip", "--without-heartbeat", "--loglevel=warning"]
    app.start(["--quiet", "worker", "--pool=solo", f"--queues={queue}", f"--hostname={queue}@%h", *quiet])


def _when_input_closes(stop: Callable[[], None]) -> None:
    def watch() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass
        stop()

    Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    tune_process()
    django.setup()
    name, *arguments = sys.argv[1:]
    if name == "web":
        run_web(*arguments)
    else:
        run_worker(name)
