"""Documents that have been read once, and wait to be used with what only the whole of them can tell."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from extraction.document import Document
from extraction.formats.inventory import Inventory
from extraction.formats.reading import Found, Reader
from extraction.formats.records import Options, Problem, Source
from extraction.formats.sources import unpacked

HELD_IN_MEMORY = 20_000_000  # characters; a span weighs as 30


class Intake:
    """Past a bound they wait on disk, so that memory stays flat and no file is parsed twice."""

    def __init__(self, inventory: Inventory | None = None) -> None:
        self.inventory, self.total = inventory or Inventory(), 0
        self._held: list[Found] = []
        self._weight = self._spills = 0
        self._disk: IO[bytes] | None = None

    def add(self, found: Found) -> None:
        document = found.document
        self.inventory.add(document, found.collection)
        self.total += 1
        self._held.append(found)
        marks = sum(len(own.spans) + len(own.suggestions) + len(own.elements) for own in (document, *document.sheets))
        self._weight += 200 + len(document.text) + 30 * marks + (len(str(document.meta)) if document.meta else 0)
        if self._weight > HELD_IN_MEMORY:
            self._disk = self._disk or TemporaryFile()  # noqa: SIM115 - it lasts until it has been read
            pickle.dump(self._held, self._disk)
            self._held, self._weight, self._spills = [], 0, self._spills + 1

    def __iter__(self) -> Iterator[Found]:
        """Once. Each has one spelling for every name, and says what it is complete for."""
        for found in self._waiting():
            yield Found(*found[:3], self.inventory.settle(found.document, found.collection))

    def _waiting(self) -> Iterator[Found]:
        if self._disk:
            with self._disk as disk:
                disk.seek(0)
                for _ in range(self._spills):
                    yield from pickle.load(disk)
        yield from self._held


def read_all(paths: Iterable[str | Path], options: Options | None = None) -> tuple[list[Document], list[Problem]]:
    """Files, folders and archives, in memory at once."""
    intake, notes = Intake(), Counter[str]()
    with unpacked([Source(str(path), Path(path)) for path in paths], notes) as (sources, problems):
        for found in Reader(sources, options or Options(), notes):
            if isinstance(found, Problem):
                problems.append(found)
            else:
                intake.add(found)
    return [found.document for found in intake], problems
