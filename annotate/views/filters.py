import json
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.template import Library
from django.template.defaulttags import querystring
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from extraction.relations.wordings import parts_of
from extraction.scoring.spans import Score

register = Library()
register.filter(Score.f_beta)
register.filter(Score.fallout)


@register.filter
def percent(share: float) -> str:
    """Only certainty shows as 100%."""
    return f"{min(round(100 * share), 100 if share >= 1 else 99)}%"


@register.filter
def seconds(duration: timedelta) -> str:
    return f"{duration.total_seconds():,.{2 if duration.total_seconds() < 10 else 0}f} s"


@register.filter
def roughly(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    return (
        f"{seconds:.0f} s"
        if seconds < 90
        else f"{seconds / 60:.0f} min"
        if seconds < 5_400
        else f"{seconds / 3_600:,.1f} h"
    )


@register.filter
def markdown(text: str) -> SafeString:
    """This preset escapes HTML and refuses script links."""
    return mark_safe(MarkdownIt("js-default").disable("image").render(text))


@register.filter
def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


@register.filter
def points(share: float, decimals: int = 1) -> str:
    return f"{100 * share:.{decimals}f}"


@register.filter
def gain(share: float) -> str:
    return f"{100 * share:+.1f}".replace("-", "−")


@register.filter
def rounded(number: float) -> int:
    """To two digits."""
    return int(float(f"{number:.2g}"))


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value)


@register.filter
def reading(wording: str, roles: Sequence[Any]) -> tuple[Any, str, Any]:
    return parts_of(wording, roles)


@register.filter
def beside(first: Sequence[Any], second: Sequence[Any]) -> list[tuple[Any, Any]]:
    return list(zip(first, second, strict=False))


@register.simple_tag(takes_context=True)
def narrowed(context: Any, name: str, value: str) -> str:
    """This page's query with one parameter set, from the first page."""
    return querystring(context, None, page=None, **{name: value})
