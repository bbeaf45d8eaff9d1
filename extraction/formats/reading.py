"""Reads any mix of plain files, each in its own format."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import NamedTuple

from extraction.document import Document
from extraction.errors import InputError, Unclear
from extraction.formats import telling
from extraction.formats.catalogue import FORMATS, READABLE, loaded, told_by
from extraction.formats.labelled import teams
from extraction.formats.records import Options, Problem, Reading, Source

_BESIDE_BRAT = ("", ".conf", ".md")  # a collection's settings, licence and description
_OWN_META = ("jsonl", "csv", "xlsx", "tokens", "doccano", "label-studio", "prodigy")


class Found(NamedTuple):
    file: str
    line: int  # 0 where the file is one document
    format: str
    document: Document

    @property
    def collection(self) -> str:
        """What it was labelled together with: its file or, if it is a whole file, its folder."""
        return self.file if self.line else str(PurePath(self.file).parent)


@dataclass
class Reader:
    """Iterate over it for each document, or what is wrong with it. A file with nothing in it is a problem too."""

    sources: Sequence[Source]
    options: Options
    notes: Counter[str] = field(default_factory=Counter)
    current: Reading | None = None
    _bytes_done: int = 0
    _begun: list[Reading] = field(default_factory=list)  # in a preview

    def __post_init__(self) -> None:
        self._bytes = max(sum(source.path.stat().st_size for source in self.sources), 1)

    @property
    def is_cut_short(self) -> bool:
        return any(reading.is_cut_short for reading in self._begun)

    def share_done(self) -> float:
        return min((self._bytes_done + (self.current.position() if self.current else 0)) / self._bytes, 1)

    def __iter__(self) -> Iterator[Found | Problem]:
        members: dict[tuple[str, str], list[Reading]] = defaultdict(list)
        for reading in self._readings():
            try:
                format = self.options.format or reading.options.format or telling.format_of(reading)
            except (InputError, OSError, UnicodeError) as error:
                yield _problem(reading, 0, error)
                continue
            reading.options = replace(reading.options, format=format)
            if format in ("doccano", "prodigy"):
                members[format, reading.source.folder].append(reading)
            elif format:
                yield from self._read(reading)
            elif reading.source.name == "-":
                yield from self._read(replace(reading, options=replace(reading.options, format="jsonl")))
            elif reading.source.is_member:
                self.notes[f"files of an unknown kind ({reading.source.ending or 'no ending'}) passed over"] += 1
            else:
                cause = f"its name does not tell its format; choose one of: {', '.join(READABLE)}"
                yield _problem(reading, 0, Unclear("format", cause))
        for readings in members.values():
            yield from self._read_team(readings) if len(readings) > 1 else self._read(readings[0])

    def _readings(self) -> Iterator[Reading]:
        """A brat text goes with its annotations. Files of a folder that are not what it is read for are left out."""
        format, by_name = self.options.format, {source.name: source for source in self.sources}
        brat_folders = {own.folder for own in self.sources if own.ending == ".ann"} if format in ("", "brat") else ()
        kinds = self._wanted_kinds()
        for source in self.sources:
            is_brat, stem = format == "brat" or source.folder in brat_folders, source.name[:-4]
            if is_brat and source.ending in (".ann", ".txt"):
                if source.ending == ".ann" or f"{stem}.ann" not in by_name:
                    yield Reading(source, replace(self.options, format="brat"), self.notes, by_name.get(f"{stem}.txt"))
            elif (source.folder in brat_folders and source.ending in _BESIDE_BRAT) or (
                source.is_member and told_by(source.ending) not in kinds
            ):
                self.notes["files of another kind passed over"] += 1
            else:
                yield Reading(source, self.options, self.notes)

    def _wanted_kinds(self) -> set[str]:
        """Where a format is named: those with its endings; failing that, plain text; failing that, all."""
        present = {told_by(source.ending) for source in self.sources}
        if not (format := self.options.format):
            return present
        return present & set(map(told_by, FORMATS[format].endings.split())) or present & {"", "text"} or present

    def _read(self, reading: Reading) -> Iterator[Found | Problem]:
        self.current, (name, path, _), format = reading, reading.source, reading.options.format
        self._begun += [reading] if self.options.is_preview else []
        place, line, is_empty = {"file": _storable(PurePath(name).name)}, 0, True
        try:
            for line, found in loaded(FORMATS[format].reader)(reading):
                is_empty = False
                if isinstance(found, InputError):
                    yield _problem(reading, line, found)
                    continue
                if found.id is None and format not in _OWN_META:
                    found = replace(found, meta=place | ({"line": line} if line else {}) | dict(found.meta))
                yield Found(name, line, format, found)
        except Exception as error:  # libraries raise all kinds on a damaged file, and the other files must be read
            yield _problem(reading, line and line + 1, error, is_after_records=not is_empty)
        else:
            if is_empty:
                yield Problem(name, 0, "the file holds no documents")
        self._bytes_done += path.stat().st_size

    def _read_team(self, readings: list[Reading]) -> Iterator[Found | Problem]:
        """Files that may each be one person's. Their records of one document become one, with a sheet for each."""
        records = (
            found for reading in readings for found in reading.previewed(self._read(reading), teams.PREVIEW_ROWS)
        )
        for group in teams.gathered((_document_key(found), found) for found in records):
            copies = [found for found in group if isinstance(found, Found)]
            versions = [_signed(found) for found in copies]
            people = {version.annotator for version in versions if version.annotator and not version.sheets}
            if len(people) == len(group) > 1:
                yield copies[0]._replace(document=teams.combined(teams.bare(versions[0]), versions))
            else:
                yield from group


def _document_key(found: Found | Problem) -> object:
    if isinstance(found, Found) and (found.document.id or found.document.annotator):
        return found.document.id, found.document.text
    return found[:2]


def _signed(found: Found) -> Document:
    """doccano names a member's file after them."""
    if found.format != "doccano":
        return found.document
    name = teams.annotator_called(_storable(PurePath(found.file).stem))
    return replace(
        found.document, annotator=name, comments=tuple(own._replace(author=name) for own in found.document.comments)
    )


def _problem(reading: Reading, line: int, error: Exception, is_after_records: bool = False) -> Problem:
    is_of_encoding = isinstance(error, UnicodeError) or getattr(error, "option", "") == "encoding"
    if is_of_encoding and reading.options.encoding:
        error = Unclear("encoding", f"it is not text in {reading.options.encoding}; name its encoding")
    elif not isinstance(error, InputError):
        title = FORMATS[reading.options.format].title if reading.options.format else "text"
        error = InputError(f"it is damaged, or cannot be read as {title} ({type(error).__name__}: {str(error)[:200]})")
    if is_after_records:
        error.args = (f"{error}; the rest of the file was not read",)
    problem = Problem.of(_storable(reading.source.name), line, error)
    return problem._replace(cause=_storable(problem.cause))


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")
