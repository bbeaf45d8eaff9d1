import re

from extraction.document import Document, Span


def marked(markup, **fields):
    """A done document from text such as "[Velora|ORG] grew"."""
    text, spans = "", []
    for plain, name, label in re.findall(r"([^[]*)(?:\[([^|]*)\|([^]]*)\])?", markup):
        text += plain + name
        if name:
            spans.append(Span(len(text) - len(name), len(text), label))
    return Document(text, spans=tuple(spans), **{"state": "done", **fields})


def quoted(text, spans):
    return [(text[span.start : span.end], span.label) for span in spans]
