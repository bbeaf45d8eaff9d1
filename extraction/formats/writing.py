"""Writes documents in any format, a piece at a time."""

from collections.abc import Iterable, Iterator
from zipfile import ZIP_DEFLATED, ZipFile

from extraction.batches import in_batches
from extraction.document import Document
from extraction.formats.catalogue import FORMATS, loaded
from extraction.formats.losses import Writing


def write(documents: Iterable[Document], format: str, writing: Writing) -> Iterator[bytes]:
    return as_bytes(loaded(FORMATS[format].writer)(documents, writing))


def as_bytes(pieces: Iterable[str | bytes]) -> Iterator[bytes]:
    """In chunks that are worth sending."""
    encoded = (piece.encode() if isinstance(piece, str) else piece for piece in pieces)
    return map(b"".join, in_batches(encoded, len, 500_000))


def zipped(files: Iterable[tuple[str, str]]) -> Iterator[bytes]:
    with ZipFile(pipe := _Pipe(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            archive.writestr(name, content)
            yield pipe.taken()
    yield pipe.taken()


class _Pipe:
    """A file that cannot seek, so that what a zip has written is final."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: bytes, /) -> int:
        self._pieces.append(data)
        return len(data)

    def flush(self) -> None: ...

    def close(self) -> None: ...

    def taken(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)
