"""Where commands read, and complain."""

import shutil
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.document import Document
from extraction.errors import InputError
from extraction.formats.intake import Intake
from extraction.formats.inventory import Inventory
from extraction.formats.losses import told
from extraction.formats.reading import Found, Reader
from extraction.formats.records import Options, Problem, Source
from extraction.formats.sources import unpacked

_OPTIONS = ("format", "encoding", "text_column", "offsets", "language")


def say(message: object) -> None:
    print(message, file=sys.stderr)


class Inputs(ExitStack):
    """Reads files, reports their bad records as it goes, and remembers that there were some."""

    def __init__(self, given: Namespace) -> None:
        super().__init__()
        self.options = Options(**{name: vars(given)[name] for name in _OPTIONS if vars(given).get(name)})
        self.exit_code, self.inventory, self.notes = 0, Inventory(), Counter[str]()
        self.callback(self._say_notes)

    def _say_notes(self) -> None:
        for note in told(self.notes):
            say(note)

    def report(self, *problems: object) -> None:
        for problem in problems:
            option = problem.option.replace("_", "-") if isinstance(problem, Problem) else ""
            say(f"{problem} (--{option})" if option else problem)
            self.exit_code = 1

    def source(self, name: str) -> Source:
        """On disk, where it can be read more than once, even if it came through a pipe."""
        path = Path(name)
        if name != "-" and not path.exists():
            raise InputError(f"No file is named {name}.")
        if name == "-" or not (path.is_file() or path.is_dir()):
            with sys.stdin.buffer if name == "-" else path.open("rb") as pipe:
                path = Path(self.enter_context(TemporaryDirectory(prefix="ieweb-"))) / "input"
                with path.open("wb") as copy:
                    shutil.copyfileobj(pipe, copy)
        return Source(name, path)

    def records(self, names: Iterable[str], options: Options | None = None) -> Iterator[Found | Problem]:
        """All names are checked first, so that a mistake in the last one stops the command before it starts."""
        sources, problems = self.enter_context(unpacked([*map(self.source, names)], self.notes))
        return chain(problems, Reader(sources, options or self.options, self.notes))

    def stream(self, names: Iterable[str], options: Options | None = None) -> Iterator[Found]:
        """One at a time, with names as each record spells them."""
        for found in self.records(names, options):
            if isinstance(found, Problem):
                self.report(found)
            else:
                yield found

    def intake(self, names: Iterable[str], options: Options | None = None) -> Intake:
        intake = Intake(self.inventory)
        for found in self.stream(names, options):
            intake.add(found)
        return intake

    def documents(self, names: Iterable[str], options: Options | None = None) -> list[Document]:
        return [found.document for found in self.intake(names, options)]
