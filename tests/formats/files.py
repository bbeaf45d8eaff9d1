"""Files for tests to read, and shorthands for reading and writing them."""

import json
from collections import Counter
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from extraction.formats import writing
from extraction.formats.catalogue import FORMATS
from extraction.formats.intake import Intake
from extraction.formats.losses import Writing
from extraction.formats.reading import Found, Reader
from extraction.formats.records import Options, Source
from extraction.formats.sources import unpacked


class Result(NamedTuple):
    documents: list
    problems: list
    notes: Counter

    @property
    def texts(self):
        return [document.text for document in self.only_good()]

    @property
    def one(self):
        [document] = self.only_good()
        return document

    @property
    def cause(self):
        [problem] = self.problems
        return problem.cause

    def only_good(self):
        assert not self.problems
        return self.documents


@contextmanager
def on_disk(files):
    with TemporaryDirectory() as folder:
        sources = [Source(name, Path(folder) / str(number), "/" in name) for number, name in enumerate(files)]
        for source, content in zip(sources, files.values(), strict=True):
            source.path.write_bytes(content if isinstance(content, bytes) else content.encode())
        yield sources


def read_files(files, **options):
    intake, notes = Intake(), Counter()
    with on_disk(files) as given, unpacked(given, notes) as (sources, problems):
        for found in Reader(sources, Options(**options), notes):
            (intake.add if isinstance(found, Found) else problems.append)(found)
    return Result([found.document for found in intake], problems, +notes)


def read(content, name="file", **options):
    return read_files({name: content}, **options)


def written(documents, format, **settings):
    job = Writing(**settings)
    return b"".join(writing.write(documents, format, job)), +job.losses


def there_and_back(documents, format, **settings):
    """Read as any file with that ending would be."""
    return read(written(documents, format, **settings)[0], "file" + FORMATS[format].endings.split()[0]).only_good()


def lines(*values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def zipped(files):
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, own in files.items():
            archive.writestr(name, own)
    return content.getvalue()


def pdf(*pages, header=None, **options):
    """Each page is its lines, where an empty one is a gap, or a picture. The header takes the page's number."""
    canvas = Canvas(content := BytesIO(), **options)
    for number, page in enumerate(pages, start=1):
        if isinstance(page, str):
            for row, line in enumerate(page.split("\n")):
                canvas.drawString(72, 740 - 14 * row, line)
        else:
            canvas.drawImage(ImageReader(page), 0, 0, 595, 842)
        if header:
            canvas.drawString(72, 800, header.format(number))
            canvas.drawString(290, 40, str(number + 10))
        canvas.showPage()
    canvas.save()
    return content.getvalue()
