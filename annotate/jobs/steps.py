"""A job is a generator that yields its progress and returns a message."""

from collections.abc import Generator, Iterator
from typing import Any

from django.template.defaultfilters import pluralize

Steps = Generator[float, None, str]


def part_of(steps: Iterator[float], start: float, end: float) -> Generator[float, None, Any]:
    """Steps that count from 0 to 1, as this part of a job."""
    while True:
        try:
            share = next(steps)
        except StopIteration as stop:
            return stop.value
        yield start + (end - start) * share


def outcome_of(steps: Generator[float, None, Any]) -> Any:
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"
