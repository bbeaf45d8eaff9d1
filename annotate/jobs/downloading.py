"""The job that fetches a project's encoders."""

from concurrent.futures import Future, wait
from datetime import timedelta
from threading import Thread

from django.db.models import Q
from django.utils import timezone

from annotate.actions import jobs
from annotate.actions.writing import locked
from annotate.jobs.steps import Steps
from annotate.models import Job, Project
from annotate.queries.encoders import wanted_encoders
from extraction.errors import Unavailable
from extraction.text import pretrained
from extraction.text.fetching import fetch

RETRY_AFTER = timedelta(hours=1)


def ask_if_missing(project: Project) -> None:
    """A download that failed is tried again after a while, and one that was cancelled only when a person asks."""
    if not pretrained.are_fetched(wanted := wanted_encoders(project)):
        with locked(project):
            lately = Q(finished_at=None) | Q(state=Job.State.FAILED, finished_at__gt=timezone.now() - RETRY_AFTER)
            tries = project.jobs.filter(kind="download", arguments__encoders=list(wanted))
            if not tries.filter(lately | Q(state=Job.State.CANCELLED)).exists():
                jobs.request_download(project)


def download(job: Job) -> Steps:
    """In a thread, so that the worker goes on learning from edits."""
    shares, outcome, is_over = [0.0], Future[None](), False

    def report(share: float) -> None:
        if is_over:
            raise Unavailable("The download was cancelled.")
        shares[0] = max(shares[0], 0.97 * share)  # converting is left

    def run() -> None:
        try:
            fetch(job.arguments["encoders"], pretrained.store(), report)
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        while wait([outcome], timeout=0.03).not_done:
            yield shares[0]
    finally:
        is_over = True
    outcome.result()
    jobs.request_now(job.project, "refit")
    return "The encoder is ready."
