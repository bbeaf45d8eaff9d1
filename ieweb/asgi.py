import os
import re
import threading
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.asgi import get_asgi_application
from django.core.wsgi import get_wsgi_application
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.urls import get_resolver
from servestatic import ServeStaticASGI

# Under ASGI, Django gives each request a new thread and a new database connection, which doubles the time of a save.
# So the editor's many small requests run as WSGI, on a few threads that keep theirs.
_EDITOR = re.compile(r"/projects/[^/]+/(label/\d+/(sheet|next)/|models/activity/)")

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ieweb.settings")
_site = get_asgi_application()
_editor = WSGIMiddleware(get_wsgi_application(), workers=6)  # type: ignore[arg-type]
get_resolver().url_patterns  # noqa: B018 - load the views now, not during the first request


@receiver(connection_created)
def _keep_open(connection: Any, **_: Any) -> None:
    if connection.vendor == "sqlite" and threading.current_thread().name.startswith("WSGI"):  # PostgreSQL has a pool
        connection.close_at = None


async def _route(scope: Any, receive: Any, send: Any) -> None:
    # Django stores a whole body before it looks at it, so one that is too large is refused here.
    if int(dict(scope["headers"]).get(b"content-length", 0)) > settings.MAX_REQUEST_BYTES:
        message = f"An upload can be {settings.MAX_REQUEST_BYTES // 10**6:,} MB at most. Split it, or use ieweb import."
        await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", b"text/plain")]})
        await send({"type": "http.response.body", "body": message.encode()})
    elif _EDITOR.match(scope["path"]):
        await _editor(scope, receive, send)
    else:
        await _site(scope, receive, send)


application = ServeStaticASGI(_route, root=settings.STATICFILES_DIRS[0], prefix=settings.STATIC_URL)
application.add_files(finders.find("drf_spectacular_sidecar"), f"{settings.STATIC_URL}drf_spectacular_sidecar/")
