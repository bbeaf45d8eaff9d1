"""A PDF as one document: its pages' lines, read from the file or, where a page is a picture, by Tesseract."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from threading import Lock

import pypdfium2 as pdfium
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_PAGEOBJ_IMAGE, FPDFText_GetCharIndexFromTextIndex

from extraction.document import MAX_TEXT_LENGTH, Document, check_text
from extraction.errors import InputError, Unclear
from extraction.formats.prose.typesetting import Line, running_text, without_running_lines
from extraction.formats.records import Reading, Record

MAX_PAGES, PREVIEW_PAGES = 5_000, 3
OCR_SECONDS = 120  # for one page
OCR_PIXELS = 3_500  # along the longer side, which is 300 to the inch on A4

_STAMP_LENGTH = 100  # a scan may carry this much real text, such as a page number
_TESSERACT_NAMES = {
    "ar": "ara", "zh": "chi_sim", "da": "dan", "nl": "nld", "en": "eng", "fi": "fin", "fr": "fra", "de": "deu",
    "el": "ell", "he": "heb", "hi": "hin", "it": "ita", "ja": "jpn", "pl": "pol", "pt": "por", "ru": "rus",
    "es": "spa", "sv": "swe", "tr": "tur",
}  # fmt: skip
# PDFium joins the lines of a hyphenated word, and leaves one of these two marks in place of the hyphen.
_LINE_END = re.compile("(?<=[\n\x02\ufffe])")
_PLAIN = str.maketrans({"\x02": "-", "\ufffe": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f]")
_ONE_AT_A_TIME = Lock()  # PDFium is not safe on threads, and previews run on the web server's


def read(reading: Reading) -> Iterator[Record]:
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(reading.source.path)) as pdf:
            title, count = pdf.get_metadata_value("Title").strip(), len(pdf)
            pages, unread, cause = _pages(reading, pdf)
    except pdfium.PdfiumError as error:
        if error.err_code == FPDF_ERR_PASSWORD:
            raise InputError("it has a password; save a copy without one") from None
        raise Unclear("format", "it is not a PDF, or is damaged") from None
    body = without_running_lines(pages)
    reading.notes["running headers and footers dropped"] += sum(map(len, pages)) - sum(map(len, body))
    text, page_starts = running_text(body)
    if unread:
        yield 0, InputError(f"scanned pages were not read, as {cause}: {', '.join(map(str, unread))}")
    if text or not unread:
        meta = {"pages": count} | ({"unread pages": unread} if unread else {})
        meta |= {"pdf title": title} if title.isprintable() and title else {}
        yield 0, Document(check_text(text), meta=meta, page_starts=page_starts, original=reading.source.path)


def _pages(reading: Reading, pdf: pdfium.PdfDocument) -> tuple[list[list[Line]], list[int], str]:
    if len(pdf) > MAX_PAGES:
        raise InputError(f"it has more than {MAX_PAGES:,} pages; split it")
    pages, unread, cause, length = [], [], "", 0
    for number in reading.previewed(range(len(pdf)), PREVIEW_PAGES):
        with closing(pdf[number]) as page:
            lines = _lines(page)
            if _is_scan(page, sum(len(line.text) for line in lines)):
                try:
                    lines = _recognised(page, reading.options.language) or lines
                    reading.notes["scanned pages read by Tesseract"] += 1
                except InputError as error:
                    unread.append(number + 1)
                    cause = str(error)
        pages.append(lines)
        if (length := length + sum(len(line.text) for line in lines)) > 2 * MAX_TEXT_LENGTH:
            break  # the caller refuses it
    return pages, unread, cause


def _lines(page: pdfium.PdfPage) -> list[Line]:
    lines, position, (_, bottom, _, top) = [], 0, page.get_bbox()
    with closing(page.get_textpage()) as layer:

        def box_of(before: str) -> tuple[float, float, float, float]:
            """Of the character that follows this much of the line."""
            character = FPDFText_GetCharIndexFromTextIndex(layer, position + _units(before))
            return layer.get_charbox(min(max(character, 0), layer.count_chars() - 1), loose=True)

        for piece in _LINE_END.split(layer.get_text_range(errors="replace")):
            if words := _UNPRINTABLE.sub("", piece.translate(_PLAIN)).strip():
                left, low, _, high = box_of(piece[: len(piece) - len(piece.lstrip())])
                width = abs(box_of(piece.rstrip()[:-1])[2] - left)
                lines.append(Line(words, *(size / (top - bottom) for size in (top - low, high - low, width))))
            position += _units(piece)
    return lines


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _is_scan(page: pdfium.PdfPage, text_length: int) -> bool:
    if text_length > _STAMP_LENGTH:
        return False
    boxes = [image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return covered > 0.5 * page.get_width() * page.get_height() or (bool(boxes) and not text_length)


def _recognised(page: pdfium.PdfPage, language: str) -> list[Line]:
    if not (tesseract := shutil.which("tesseract")):
        raise InputError("Tesseract is not installed")
    if (name := _TESSERACT_NAMES.get(language, "eng")) not in _languages(tesseract):
        raise InputError(f"Tesseract's language {name} is not installed")
    picture = page.render(scale=OCR_PIXELS / max(page.get_size()), grayscale=True).to_numpy()
    height, width = picture.shape[:2]
    try:
        table = subprocess.run(
            [tesseract, "stdin", "stdout", "-l", name, "--dpi", "300", "-c", "tessedit_create_tsv=1"],
            input=f"P5 {width} {height} 255\n".encode() + picture.tobytes(),
            capture_output=True,
            check=True,
            timeout=OCR_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        ).stdout.decode()
    except subprocess.SubprocessError:
        raise InputError("Tesseract failed on them") from None
    lines: list[Line] = []
    for level, *_, top, wide, tall, _, word in (row.split("\t") for row in table.split("\n")[1:] if row):
        if level == "4":
            lines.append(Line("", (int(top) + int(tall)) / height, int(tall) / height, int(wide) / height))
        elif level == "5":
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {word}".strip())
    return [line for line in lines if line.text]


@cache
def _languages(tesseract: str) -> list[str]:
    return subprocess.run([tesseract, "--list-langs"], capture_output=True, text=True).stdout.split()
