"""HTML and Markdown: the text that a reader would see, and which elements held each stretch of it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode

from extraction.document import Document, Element, check_characters, check_text
from extraction.errors import InputError
from extraction.formats.records import Reading, Record

MAX_DEPTH = 2_000

_UNSEEN = {"head", "iframe", "noscript", "script", "style", "svg", "template", "title"}
_PARAGRAPHS = "blockquote dl figure h1 h2 h3 h4 h5 h6 hr ol p pre table ul"
_LINES = (
    "address article aside caption center dd details div dt fieldset figcaption footer form header legend li main nav "
    "option section select summary tr"
)
_GAPS = ["", " ", "\t", "\n", "\n\n"]  # where two meet, the wider one stands
_GAP_AROUND = dict.fromkeys(_PARAGRAPHS.split(), 4) | dict.fromkeys(_LINES.split(), 3) | {"td": 2, "th": 2, "button": 1}
_SPACES = re.compile(r"[ \t\r\n\f]+")
_CONTAINER = re.compile(
    r"<(/?)(?:address|article|aside|blockquote|center|details|dialog|dir|div|dl|fieldset|figcaption|figure|footer|header|"
    r"hgroup|listing|main|menu|nav|ol|pre|search|section|span|summary|table|ul)\b",
    re.IGNORECASE,
)
_FRONT_MATTER = re.compile(r"---\r?\n((?:[\w-]+:.*\n(?:[ \t-].*\n)*?)+)---\s*\n")


def read_html(reading: Reading) -> Iterator[Record]:
    yield 0, replace(document_of(reading.whole()), original=reading.source.path)


def read_markdown(reading: Reading) -> Iterator[Record]:
    source, meta = check_characters(reading.whole()), {}
    if front := _FRONT_MATTER.match(source):
        meta = {
            key: value.strip("\"' \r") for key, value in re.findall(r"^([\w-]+):[ \t]*(\S.*)", front[1], re.MULTILINE)
        }
        source = source[front.end() :]
    document = document_of(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source))
    yield 0, replace(document, meta={**document.meta, **meta}, original=reading.source.path)


def document_of(html: str) -> Document:
    _check_depth(check_characters(html))
    tree, page = LexborHTMLParser(html), _Page()
    if tree.body:
        page.walk(tree.body)
    title = tree.css_first("head > title")
    meta = {"title": words} if title and (words := " ".join(title.text().split())) else {}
    elements = tuple(Element(*element) for element in page.elements if element[0] < element[1])
    return Document(check_text("".join(page.pieces)), meta=meta, elements=elements)


def _check_depth(html: str) -> None:
    """Before parsing, whose time grows with the square of the depth."""
    depth = 0
    for closes in _CONTAINER.findall(html):
        depth = max(depth - 1, 0) if closes else depth + 1
        if depth > 10 * MAX_DEPTH:
            raise _too_deep()


def _too_deep() -> InputError:
    return InputError(f"its elements are nested more than {MAX_DEPTH:,} deep")


class _Page:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.elements: list[list] = []  # the fields of Element
        self._length = self._gap = self._preformatted = 0
        self._started = 0  # the elements from here on have met no text yet

    def walk(self, root: LexborNode) -> None:
        """Without recursion, which real pages with unclosed tags would exhaust."""
        stack = [(root, self._open(root, 0), root.iter(include_text=True))]
        while stack:
            node, element, children = stack[-1]
            if (child := next(children, None)) is None:
                self._close(node, element)
                stack.pop()
            elif child.is_text_node:
                self._add_text(child.text_content or "")
            elif child.tag == "br":
                self._gap = 4 if self._gap >= 3 else 3
            elif child.is_element_node and child.tag not in _UNSEEN:
                if len(stack) > MAX_DEPTH:
                    raise _too_deep()
                stack.append((child, self._open(child, len(stack)), child.iter(include_text=True)))

    def _open(self, node: LexborNode, depth: int) -> list:
        attributes = node.attributes
        id, classes = attributes.get("id"), (attributes.get("class") or "").split()
        self._gap = max(self._gap, _GAP_AROUND.get(str(node.tag), 0))
        self._preformatted += node.tag == "pre"
        self.elements.append(
            [self._length, 0, depth, ".".join([f"{node.tag}#{id}" if id else str(node.tag), *classes])]
        )
        return self.elements[-1]

    def _close(self, node: LexborNode, element: list) -> None:
        element[1] = self._length
        self._gap = max(self._gap, _GAP_AROUND.get(str(node.tag), 0))
        self._preformatted -= node.tag == "pre"

    def _add_text(self, text: str) -> None:
        text = text if self._preformatted else _SPACES.sub(" ", text)
        words = text.strip()
        if self._preformatted and words:
            words = text if self._gap < 3 else text.lstrip("\n")
            words = words.removesuffix("\n")
        elif text[:1].isspace():
            self._gap = max(self._gap, 1)
        if not words:
            return
        gap = _GAPS[self._gap] if self._length else ""
        for element in self.elements[self._started :]:
            element[0] = self._length + len(gap)
        self.pieces += [gap, words]
        self._length += len(gap) + len(words)
        self._started = len(self.elements)
        self._gap = 3 * text.endswith("\n") if self._preformatted else int(text[-1].isspace())
