"""The stream that tells an open page what has changed."""

from django.db import connection
from django.http import HttpRequest, StreamingHttpResponse

from annotate.live import feed
from annotate.models import Project, Rank
from annotate.views.access import project_view


@project_view(get=Rank.VIEWER)
def events(request: HttpRequest, project: Project, after: int) -> StreamingHttpResponse:
    resumed = request.headers.get("Last-Event-ID", "")[:18]
    if not connection.in_atomic_block:
        connection.close()  # or every open page would hold one of the pool's connections
    stream = feed.stream(project.pk, int(resumed) if resumed.isdecimal() else after)
    return StreamingHttpResponse(stream, content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
