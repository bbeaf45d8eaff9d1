"""Files that are read within the request: dictionaries and seeds."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.files import File

from extraction.errors import InputError
from extraction.formats.records import Options, Reading, Source

MAX_BYTES = 50_000_000


@contextmanager
def reading_of(file: File, encoding: str = "") -> Iterator[Reading]:
    if file.size > MAX_BYTES:
        raise InputError(f"Such a file can be {MAX_BYTES // 10**6} MB at most.")
    with NamedTemporaryFile() as copy:
        copy.writelines(file.chunks())
        copy.flush()
        yield Reading(Source(str(file.name), Path(copy.name)), Options(encoding=encoding))
