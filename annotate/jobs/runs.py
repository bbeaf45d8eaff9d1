"""The job that reads a relation type's promising documents first."""

from collections.abc import Generator, Iterator
from math import inf

from django.db.models import Sum

from annotate.actions import jobs, runs
from annotate.actions.writing import locked
from annotate.jobs import sweeping
from annotate.jobs.candidates import Gathering
from annotate.jobs.steps import Steps, counted
from annotate.models import Job, RelationType, Run, Sheet, StoredDocument
from annotate.queries import knowledge
from annotate.queries.corpus import StoredCorpus
from annotate.queries.documents import among, in_chunks
from annotate.queries.index import Index
from extraction.batches import in_batches
from extraction.retrieval import marking
from extraction.retrieval.planner import Goal, Step, next_step
from extraction.retrieval.survey import Notes, Survey, Visit

USUAL_PACE = 1e-4  # seconds for a character, until it has been measured


def read_promising(job: Job) -> Steps:
    if not (type := knowledge.of_two_roles(job)) or not (run := _going(type)):
        return "It is paused."
    if Index(job.project).unindexed().exists():
        jobs.request_now(job.project, "index")
        return "It goes on once the documents are indexed."
    if not job.project.versions.exists():
        return "It goes on once there is a tagger."
    read = {
        id: Visit(plan, promise)
        for id, plan, promise in run.visits.order_by("pk").values_list("document", "plan", "promise")
    }
    notes, gathering, progress = Notes(StoredCorpus(job.project)), Gathering(type), 0.0
    yield from (0 for _ in gathering.add(job, _sheets(list(read))))
    while run := _going(type):
        start, known, pool = job.duration, knowledge.verdicts_on(type), gathering.candidates.pool()
        facts = marking.facts_in(pool, read, known, type.method, run.recall)
        pace = run.seconds / run.characters if run.characters else USUAL_PACE
        left = 60 * run.minutes - (run.seconds - run.seconds_before) if run.minutes else inf
        step = next_step(Survey(notes, read, facts, sorted(known.true)), Goal(run.percent / 100, left / pace), run.only)
        _report(run, step, len(read), len(facts), pace)
        if not step.batch:
            sweeping.find_facts(job.project)
            return f"Found {counted(len(facts), 'fact')} in {counted(len(read), 'document')}."
        progress = max(
            progress, 100 * (step.recall or 0) / run.percent, 1 - left / (60 * run.minutes) if run.minutes else 0
        )
        if not (yield from _read(job, type, gathering, list(step.batch), progress)):
            break
        size = StoredDocument.objects.filter(pk__in=among(step.batch)).aggregate(size=Sum("length"))["size"] or 0
        seconds = run.seconds + (job.duration - start).total_seconds()
        runs.store_round(run, step.batch, seconds=seconds, characters=run.characters + size)
        read = read | step.batch
        with locked(job.project):
            jobs.request(job.project, "bootstrap", type.pk, name=f"for {type.name}")
    return "It is paused."


def _going(type: RelationType) -> Run | None:
    return Run.objects.filter(type=type, is_paused=False).select_related("type__project").first()


def _read(
    job: Job, type: RelationType, gathering: Gathering, ids: list[int], progress: float
) -> Generator[float, None, bool]:
    """False if it has been paused meanwhile. What it has tagged by then is kept."""
    for _ in sweeping.read_slowly(job, ids):
        yield progress
        if not _going(type):
            return False
    yield from (progress for _ in gathering.add(job, _sheets(ids)))
    yield progress
    return True


def _sheets(document_ids: list[int]) -> Iterator[list[int]]:
    for ids in in_batches(document_ids, lambda _: 1, 2_000):
        yield from in_chunks(Sheet.objects.shared().filter(document__in=among(ids)))


def _report(run: Run, step: Step, documents: int, facts: int, pace: float) -> None:
    prospects = {
        plan: [None if cost == inf else cost * pace, recall, note]
        for plan, (cost, recall, note) in step.prospects.items()
    }
    rounds = [*(own for own in run.rounds if own[1] < documents), [run.seconds, documents, facts, step.plan]]
    runs.store_round(run, {}, plan=step.plan, recall=step.recall, prospects=prospects, rounds=rounds)
