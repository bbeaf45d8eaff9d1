"""Files as responses, for the pages and the API."""

import mimetypes
from collections.abc import AsyncIterator, Iterator
from itertools import chain
from pathlib import PurePath

from asgiref.sync import sync_to_async
from django.core.exceptions import PermissionDenied
from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotate.models import Project, StoredDocument, User
from annotate.queries import exports
from annotate.queries.exports import Download

_TYPES = {".jsonl": "application/jsonl", ".json": "application/json", ".csv": "text/csv; charset=utf-8"}


def export_of(
    project: Project,
    user: User,
    to: str = "",
    suggestions: bool = False,
    sheets: bool = False,
    for_excel: bool = False,
    most: int | None = None,
) -> Download:
    """What the person's role lets them see."""
    if sheets and not project.can_curate:
        raise PermissionDenied("Annotators' own sheets need the role curator or higher in the project.")
    return exports.annotations(
        project, to or "jsonl", exports.Extras(suggestions, sheets, user, most), for_excel=for_excel
    )


def send(download: Download, *, is_inline: bool = False) -> StreamingHttpResponse:
    """The first chunk is made at once, so that a refusal can still be an answer of its own."""
    chunks = chain([next(download.chunks, b"")], download.chunks)

    async def stream() -> AsyncIterator[bytes]:
        # Under ASGI, Django would gather a plain iterator in memory first.
        while (chunk := await sync_to_async(lambda: next(chunks, None))()) is not None:
            yield chunk

    ending = PurePath(download.name).suffix
    type = _TYPES.get(ending) or (ending != ".html" and mimetypes.types_map.get(ending)) or "application/octet-stream"
    headers = {"Content-Disposition": str(content_disposition_header(not is_inline, download.name))}
    return StreamingHttpResponse(stream(), content_type=type, headers=headers)


def send_original(document: StoredDocument) -> StreamingHttpResponse:
    """Only a PDF is shown. A web page would run its scripts as this site."""
    if not document.source or not document.source.storage.exists(str(document.source.name)):
        raise Http404("This document has no original file.")

    def chunks() -> Iterator[bytes]:
        with document.source.open("rb") as file:
            yield from file.chunks(1 << 20)

    ending = PurePath(str(document.source.name)).suffix
    stem = "".join(filter(str.isprintable, PurePath(str(document.meta.get("file", ""))).stem)) or "original"
    return send(Download(stem + ending, chunks()), is_inline=ending == ".pdf")
