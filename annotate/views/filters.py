from datetime import timedelta

from django.template import Library

register = Library()


@register.filter
def percent(share: float) -> str:
    """Only certainty shows as 100%."""
    return f"{min(round(100 * share), 100 if share >= 1 else 99)}%"


@register.filter
def seconds(duration: timedelta) -> str:
    return f"{duration.total_seconds():,.{2 if duration.total_seconds() < 10 else 0}f} s"
