"""What the pages of a project have in common."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from annotate.models import Change, Project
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
    with telling_errors(request):
        yield
        tell(request, success)


def tell(request: HttpRequest, text: str, change: Change | None = None) -> None:
    """A message for the next page, with a button that takes the change back."""
    messages.success(
        request,
        text,
        extra_tags=reverse("revert", args=[change.project.slug, change.pk]) if change and change.pk else "",
    )


@contextmanager
def telling_errors(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


def back(request: HttpRequest, otherwise: str) -> HttpResponse:
    """To the page that the form was on."""
    came_from = request.headers.get("Referer", "")
    return redirect(came_from if url_has_allowed_host_and_scheme(came_from, request.get_host()) else otherwise)


def number_in(values: Mapping[str, Any], name: str) -> int | None:
    return as_number(str(values.get(name, "")))


def as_number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def cleaned(form: BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        raise InputError(" ".join(f"{field.label}: {error}" for field in form for error in field.errors))
    return form.cleaned_data
