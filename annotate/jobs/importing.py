from collections.abc import Generator
from uuid import UUID

from django.core.files.storage import default_storage

from annotate.actions.importing import Import
from annotate.models import Job
from extraction.errors import InputError

PROBLEMS_LISTED = 1_000


def import_upload(job: Job) -> Generator[float, None, str]:
    with default_storage.open(job.arguments["upload"]) as file:
        upload = Import(file, job.arguments["name"], job.arguments["format"])
        yield from (share / 10 for share in upload.survey())
        if upload.total:
            stored = upload.store(job.project, by=job.author, edit_id=UUID(job.subject))
            yield from (0.1 + 0.9 * share for share in stored)
    job.problems = [f"Line {problem.line}: {problem.cause}" for problem in upload.problems[:PROBLEMS_LISTED]]
    if not upload.outcomes:
        raise InputError(upload.summary())
    return upload.summary()
