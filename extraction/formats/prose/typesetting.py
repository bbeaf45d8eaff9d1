"""Undoes what setting text on pages did to it: running headers, line breaks and hyphenation."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

MARGIN = 0.13  # of the page's height
PARAGRAPH_GAP = 1.25  # times the usual step from line to line

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]*)[-‐\u00ad]$")
_UNSPACED = re.compile(r"[\u3000-\u9fff\uff00-\uffef]{2}")
_COMPOUND_ENDS = {"based", "born", "driven", "free", "known", "listed", "owned", "related", "specific", "term"}
_ROMAN = {
    tens + ones: 10 * ten + one
    for ten, tens in enumerate(["", "x", "xx", "xxx"])
    for one, ones in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"])
}
_NUMBER = re.compile(r"\b(?:[0-9]{1,5}|[ivx]{1,7})\b")
_ANY_TITLE = ""  # in place of a line's words


class Line(NamedTuple):
    text: str
    depth: float  # of its foot, as a share of the page's height, like the next two
    height: float
    width: float


def without_running_lines(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """One stands apart in the margin, at the same depth on several pages, the same but for the page number.

    Where a chapter's title stands beside the page number, the number's place gives it away.
    """
    edges = [_at_the_edges(lines) for lines in pages]
    counts = Counter(key for page, own in enumerate(edges) for key in {k for line in own for k in _keys(line, page)})
    least = 2 if len(pages) < 6 else 3
    repeated = {
        key for key, count in counts.items() if count >= (max(10, len(pages) / 2) if key[2] == _ANY_TITLE else least)
    }
    repeated |= {(depth, offset, _ANY_TITLE) for depth, offset, _ in repeated}

    def is_running(line: Line, page: int) -> bool:
        return line.text in _ROMAN or not repeated.isdisjoint(_keys(line, page))

    running = [{line for line in own if is_running(line, page)} for page, own in enumerate(edges)]
    return [[line for line in lines if line not in own] for lines, own in zip(pages, running, strict=True)]


def _at_the_edges(lines: list[Line]) -> list[Line]:
    """Those in a margin, with a gap between them and the body."""
    ordered, found = sorted(lines, key=lambda line: line.depth), []
    for inwards in (ordered, ordered[::-1]):
        apart = 0
        for count, (line, following) in enumerate(zip(inwards[:4], [*inwards[1:5], None], strict=False), start=1):
            if MARGIN < line.depth < 1 - MARGIN:
                break
            if following is None or abs(following.depth - line.depth) > 1.6 * max(line.height, following.height):
                apart = count
        found += inwards[:apart]
    return found


def _keys(line: Line, page: int) -> Iterator[tuple[int, int | None, str]]:
    """Its depth, how far a number in it is from the page's, and its other words. Each number is tried in turn."""
    text = line.text[:300]
    readings: list[tuple[int | None, str]] = [(None, text)]
    for number in _NUMBER.finditer(text):
        offset = (int(number[0]) if number[0].isdigit() else _ROMAN.get(number[0], 0)) - page
        readings.append((offset, f"{text[: number.start()]}#{text[number.end() :]}"))
        readings += [(offset, _ANY_TITLE)] if number.start() == 0 or number.end() == len(text) else []
    # Two depths, so that a scan's wobble cannot part equals.
    return ((int(100 * line.depth) + step, *reading) for reading in readings for step in (0, 1))


def running_text(pages: Sequence[list[Line]]) -> tuple[str, tuple[int, ...]]:
    """The lines of a paragraph joined, a blank line between paragraphs, and where each page starts."""
    everything = [line for lines in pages for line in lines]
    if not everything:
        return "", ()
    steps = [b.depth - a.depth for lines in pages for a, b in pairwise(lines) if b.depth - a.depth > a.height / 2]
    step = min(median(steps or [1]), 2.2 * median(line.height for line in everything))
    words, full_width = _whole_words(everything), sorted(line.width for line in everything)[len(everything) * 4 // 5]
    pieces: list[str] = []
    page_starts, length, previous = [], 0, None
    for lines in pages:
        page_starts.append(length)
        for number, line in enumerate(lines):
            if previous:
                cut, gap = _joint(previous, line, full_width, step, words)
                pieces[-1] = pieces[-1][: len(pieces[-1]) - cut] + gap
                length += len(gap) - cut
            if number == 0:
                page_starts[-1] = length
            pieces.append(line.text.replace("\u00ad", ""))
            length, previous = length + len(pieces[-1]), line
    # An empty page starts where the next one does.
    for number in reversed(range(len(pages) - 1)):
        page_starts[number] = page_starts[number] if pages[number] else page_starts[number + 1]
    return "".join(pieces), tuple(page_starts)


def _whole_words(lines: list[Line]) -> set[str]:
    """How the document spells words where no line break is in the way."""
    words: set[str] = set()
    is_continued = False
    for line in lines:
        is_broken, found = line.text[-1] in "-‐\u00ad", _WORD.findall(line.text.lower())
        words.update(found[is_continued : len(found) - is_broken])
        is_continued = is_broken
    return words


def _joint(line: Line, following: Line, full_width: float, step: float, words: set[str]) -> tuple[int, str]:
    """How many characters to take off the line, and what to put before the following one."""
    if line.text[-1] == "\u00ad":
        return 0, ""
    if line.text[-1] in "-‐" and line.text[-2:-1].isalnum():
        broken, rest = _BROKEN.search(line.text[-60:]), _WORD.match(following.text)
        return int(bool(broken and rest and _is_one_word(broken[1], rest[0].split("-")[0], words))), ""
    if following.depth - line.depth > PARAGRAPH_GAP * step:
        return 0, "\n\n"
    first_word = following.width * (len(following.text.split()[0]) + 1) / len(following.text)
    if line.width + first_word < 0.9 * full_width:  # it would have fitted, so the break was meant
        return 0, "\n"
    return 0, "" if _UNSPACED.match(line.text[-1] + following.text[0]) else " "


def _is_one_word(first: str, second: str, words: set[str]) -> bool:
    """Whether the hyphen was only the typesetter's, as in "ship-ping", and not the author's, as in "Orsk-based"."""
    if not first or (second[0].isupper() and not first.isupper()) or (first.isupper() and second.islower()):
        return False
    first, second = first.lower(), second.lower()
    if first + second in words or f"{first}-{second}" in words:
        return first + second in words
    return not (second in _COMPOUND_ENDS or (min(len(first), len(second)) > 3 and {first, second} <= words))
