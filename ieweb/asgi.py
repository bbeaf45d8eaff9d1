import os
from typing import Any

from django.conf import settings
from django.core.asgi import get_asgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ieweb.settings")
_django = get_asgi_application()
get_resolver().url_patterns  # noqa: B018 - load the views now, not during the first request


async def application(scope: Any, receive: Any, send: Any) -> None:
    """Django stores a whole body before it looks at it, so one that is too large is refused here."""
    if int(dict(scope["headers"]).get(b"content-length", 0)) <= settings.MAX_REQUEST_BYTES:
        await _django(scope, receive, send)
        return
    message = f"An upload can be {settings.MAX_REQUEST_BYTES // 10**6:,} MB at most. Split it, or use ieweb import."
    await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", b"text/plain")]})
    await send({"type": "http.response.body", "body": message.encode()})
