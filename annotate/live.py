"""Tells open pages what has changed. One poller per web process reads the event table for all of its streams."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor

from django.db import InterfaceError, OperationalError, connection

from annotate.models import Event

POLL_SECONDS = 0.04
STREAM_SECONDS = 45  # then the page connects again, which checks its membership again


class Feed:
    def __init__(self) -> None:
        self.is_closed = False
        self._listeners: Counter[int] = Counter()
        self._events: dict[int, list[tuple[int, str]]] = {}
        self._polled = asyncio.Event()
        self._poller: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(max_workers=1)

    async def stream(self, project_id: int, after: int) -> AsyncIterator[str]:
        """Server-sent events, one named `TOPIC-changed` for each topic with news after the event of that number."""
        self._listeners[project_id] += 1
        if self._poller is None or self._poller.done():
            self._poller = asyncio.create_task(self._poll())
        try:
            yield ": connected\n\n"
            deadline = time.monotonic() + STREAM_SECONDS
            while time.monotonic() < deadline and not self.is_closed:
                await self._polled.wait()
                if news := [event for event in self._events.get(project_id, ()) if event[0] > after]:
                    after = max(news)[0]
                    yield "".join(f"event: {topic}-changed\ndata:\n\n" for _, topic in news) + f"id: {after}\n\n"
        finally:
            self._listeners -= Counter([project_id])

    async def _poll(self) -> None:
        while self._listeners:
            self._events = await asyncio.get_running_loop().run_in_executor(self._thread, _read, list(self._listeners))
            self._polled.set()
            self._polled.clear()
            await asyncio.sleep(POLL_SECONDS)


def _read(project_ids: list[int]) -> dict[int, list[tuple[int, str]]]:
    events: dict[int, list[tuple[int, str]]] = {}
    try:
        for project, number, topic in Event.objects.filter(project__in=project_ids).values_list(
            "project", "number", "topic"
        ):
            events.setdefault(project, []).append((number, topic))
    except (InterfaceError, OperationalError) as error:
        logging.getLogger(__name__).warning("The database is not answering: %s", error)
        connection.close()
        time.sleep(1)
    return events


feed = Feed()
