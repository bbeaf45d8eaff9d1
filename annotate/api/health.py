from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.utils.module_loading import import_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotate.queries import status


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    try:
        parts = {"database": "ready", **status.workers()}
    except DatabaseError:
        parts = {"database": "stopped"}
    parts["broker"] = "ready" if import_string(settings.BROKER_ANSWERS)() else "stopped"
    return JsonResponse(parts, status=200 if set(parts.values()) == {"ready"} else 503)
