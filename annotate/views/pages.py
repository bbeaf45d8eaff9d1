"""What the pages of a project have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.models import Project
from annotate.queries import status
from extraction.errors import InputError


def page(
    request: HttpRequest, project: Project, template: str, read: Callable[[], dict[str, Any]], part: str = ""
) -> HttpResponse:
    """The whole page or, for htmx, the `part` of it that is live."""
    if part and "HX-Request" in request.headers:
        return render(request, f"{template}#{part}", {"project": project, **read()})
    # The event is read before the content, so the page hears of everything that it does not show yet.
    frame = {"project": project, "last_event": status.last_event(project), "activity": status.activity(project)}
    context = frame | read()
    return render(request, template, context, status=422 if getattr(context.get("form"), "errors", None) else 200)


@contextmanager
def errors_in(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))


@contextmanager
def reporting(request: HttpRequest, success: str) -> Iterator[None]:
    """Tells on the next page how a small form went."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, success)


def cleaned(form: BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        raise InputError(" ".join(f"{field.label}: {error}" for field in form for error in field.errors))
    return form.cleaned_data
