"""The job that orders the queue."""

from datetime import timedelta

from django.db.models import Sum

from annotate.actions import queue
from annotate.jobs.steps import Steps, counted, part_of
from annotate.jobs.suggesting import serving
from annotate.models import Job, Project, Sheet
from annotate.models.projects import LOTS
from annotate.queries.documents import sample_of
from extraction.batches import in_batches
from extraction.tagging import choosing, reading
from extraction.tagging.model import BATCH_CHARACTERS
from extraction.text import vectors

AHEAD = 40  # documents
SAMPLED = 4_000  # characters of a long document
# Documents from this lot on are never chosen. Were the random ones what the model had left over, they would be easy.
RESERVED_FROM = LOTS - LOTS // choosing.RANDOM_EVERY


def choose(job: Job) -> Steps:
    project = job.project
    if project.order != Project.Order.USEFUL:
        return "The project has another order."
    current = serving(project)
    if not current or not current[1].has_learned:
        return "Documents come in file order until a span is marked."
    waiting = (
        project.sheets.shared().filter(state=Sheet.State.OPEN).exclude(document__pick__is_drawn=True).order_by("lot")
    )
    done = project.sheets.shared().filter(state=Sheet.State.DONE).aggregate(size=Sum("document__length"))["size"]
    offered = sample_of(waiting.filter(lot__lt=RESERVED_FROM), choosing.offer_size(done or 0), longest=SAMPLED)
    tagger, texts, promises = current[1].tagger, list(offered.values()), list[choosing.Promise]()
    yield from part_of(vectors.read(tagger.encoders, reading.to_tag(texts)), 0, 0.9)
    job.duration = timedelta()  # its rest need not pay for reading, which the next run will not do
    for group in in_batches(texts, len, BATCH_CHARACTERS):
        promises += choosing.promises(tagger, group)
        yield 0.9 + 0.1 * len(promises) / len(texts)
    ids = list(offered)
    at_random = waiting.filter(lot__gte=RESERVED_FROM).values_list("document", flat=True)[: AHEAD // 4]
    queue.reorder(project, [ids[position] for position in choosing.best_first(promises, AHEAD)], list(at_random))
    return f"Chose among {counted(len(offered), 'document')}."
