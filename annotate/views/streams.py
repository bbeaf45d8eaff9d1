"""Responses that are sent as they are made: events and exports."""

from collections import Counter
from collections.abc import AsyncIterator, Iterable
from itertools import chain

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from annotate.live import feed
from annotate.models import Project, Rank
from annotate.queries import exports
from annotate.views.access import project_view
from extraction.batches import in_batches
from extraction.formats import native


@project_view(get=Rank.VIEWER)
def events(request: HttpRequest, project: Project, after: int) -> StreamingHttpResponse:
    resumed = request.headers.get("Last-Event-ID", "")[:18]
    if not connection.in_atomic_block:
        connection.close()  # or every open page would hold one of the pool's connections
    stream = feed.stream(project.pk, int(resumed) if resumed.isdecimal() else after)
    return StreamingHttpResponse(stream, content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


@project_view(get=Rank.VIEWER)
def export_annotations(request: HttpRequest, project: Project) -> StreamingHttpResponse:
    return _download(native.write(exports.documents(project), Counter()), f"{project.slug}.jsonl", "application/jsonl")


@project_view(get=Rank.VIEWER)
def export_facts(request: HttpRequest, project: Project, type_id: int) -> StreamingHttpResponse:
    type = get_object_or_404(project.relation_types, pk=type_id)
    rows = exports.facts_csv(type, with_unreviewed="reviewed" not in request.GET)
    name = f"{project.slug}-{slugify(type.name, allow_unicode=True)}.csv"
    return _download(chain("\ufeff", rows), name, "text/csv")  # without the mark, Excel misreads UTF-8


def _download(pieces: Iterable[str], name: str, content_type: str) -> StreamingHttpResponse:
    batches = in_batches(pieces, len, 200_000)

    async def stream() -> AsyncIterator[str]:
        # Under ASGI, Django would gather a plain iterator in memory first.
        while text := await sync_to_async(lambda: "".join(next(batches, ())))():
            yield text

    headers = {"Content-Disposition": str(content_disposition_header(True, name))}
    return StreamingHttpResponse(stream(), content_type=f"{content_type}; charset=utf-8", headers=headers)
