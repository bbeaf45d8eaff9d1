"""Has the encoders read many passages, with the help of other workers."""

import socket
from collections.abc import Generator, Iterator, Sequence

from django.conf import settings

from annotate.jobs.spreading import spread
from annotate.models import Job, Project
from extraction.batches import in_batches
from extraction.text import vectors

CHUNK = 3 * vectors.STEP  # characters


def read(job: Job, encoders: Sequence[str], passages: Sequence[str]) -> Iterator[float]:
    """Into this machine's cache."""
    vectors.keep(encoders, passages := list(dict.fromkeys(passages)))
    unread = vectors.unread(encoders, passages)
    for done in spread(
        job, _read, in_batches(unread, len, CHUNK), vectors.take_in, encoders=list(encoders), cache=_cache()
    ):
        yield done / len(unread)


def _read(project: Project, passages: list[str], encoders: list[str], cache: str) -> Generator[float, None, bytes]:
    yield from vectors.read(encoders, passages, is_kept=cache == _cache())
    return b"" if cache == _cache() else vectors.handed_out(encoders, passages)


def _cache() -> str:
    return f"{socket.gethostname()} {settings.HOME}"
