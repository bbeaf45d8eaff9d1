from uuid import UUID

from annotate.actions import uploads
from annotate.actions.importing import Import
from annotate.jobs.steps import Steps
from annotate.models import Job
from extraction.errors import InputError
from extraction.formats.losses import told
from extraction.formats.reading import Reader
from extraction.formats.records import Options, Problem, grouped
from extraction.formats.sources import unpacked

PROBLEMS_LISTED = 1_000


def import_upload(job: Job) -> Steps:
    if not (upload := job.project.uploads.filter(pk=job.arguments["upload"]).first()):
        raise InputError("Its files are gone. Upload them again.")

    def report(problem: Problem) -> None:
        if len(problems) < PROBLEMS_LISTED:
            problems.append(problem)

    run, problems = Import(report), list[Problem]()
    with unpacked(upload.sources(), run.notes) as (sources, unopened):
        for problem in unopened:
            run.take(problem)
        reader = Reader(sources, Options(**job.arguments["options"]), run.notes)
        for number, found in enumerate(reader):
            run.take(found)
            if number % 200 == 0 or not found.line:
                yield reader.share_done() / 2
        if run.intake.total:
            yield from (0.5 + share / 2 for share in run.store(job.project, by=job.author, edit_id=UUID(job.subject)))
    job.problems, job.notes = grouped(problems), told(run.notes)[:PROBLEMS_LISTED]
    job.counts = {**run.outcomes, "refused": run.problem_count}
    if unlisted := run.problem_count - len(problems):
        job.problems.append(f"And {unlisted:,} more, which ieweb import lists in full.")
    if not run.outcomes:
        raise InputError(run.summary())
    return run.summary()


def tidy_up(job: Job) -> None:
    """Files that gave problems are kept, to be read another way."""
    if Job.objects.filter(pk=job.pk, state=Job.State.DONE).exists() and not job.problems:
        for upload in job.project.uploads.filter(pk=job.arguments["upload"]):
            uploads.discard(upload)
