"""spaCy's DocBin, for training there."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from extraction.document import Document
from extraction.errors import InputError
from extraction.formats.labelled.tokens import tokens_of
from extraction.formats.losses import Writing, as_pairs, count_losses
from extraction.overlaps import longest_first

_HOLDS = ("relations", "suggestions", "document labels", "meta", "state")


def write(documents: Iterable[Document], writing: Writing) -> Iterator[bytes]:
    """The format is one compressed value, so nothing can be sent before the last document."""
    try:
        import spacy
        from spacy.tokens import DocBin
    except ImportError:
        raise InputError('Writing a DocBin needs spaCy. Install ieweb with its extra: pip install ".[spacy]"') from None
    try:
        language = spacy.blank(writing.language)
    except ImportError:  # spaCy has no rules for it, or they need another package
        language = spacy.blank("xx")
    docs = DocBin(attrs=["ORTH", "ENT_IOB", "ENT_TYPE"], store_user_data=True)
    for document in documents:
        count_losses(document, writing.losses, holds=_HOLDS)
        docs.add(_doc(document, language, writing))
    yield docs.to_bytes()


def _doc(document: Document, language: Any, writing: Writing) -> Any:
    from spacy.tokens import Doc, Span

    text = document.text
    words = ((token.idx, token.idx + len(token)) for token in language.tokenizer(text))
    tokens = tokens_of(text, words, document.spans + document.suggestions)
    doc = Doc(language.vocab, [text[start:end] for start, end, _ in tokens], [token.has_space for token in tokens])
    firsts, lasts = ({token[edge]: number for number, token in enumerate(tokens)} for edge in (0, 1))

    def spans(own: Iterable[Any]) -> list[Span]:
        return [Span(doc, firsts[span.start], lasts[span.end] + 1, span.label) for span in own]

    entities = longest_first(document.spans)
    writing.losses["overlapping spans kept only in the span group “sc”"] += len(document.spans) - len(entities)
    # In a document that is not done, a token outside every span is unknown, and must teach nothing.
    doc.set_ents(spans(entities), default="outside" if document.state == "done" else "missing")
    doc.spans["sc"] = spans(document.spans)
    if document.suggestions:
        doc.spans["suggestions"] = spans(document.suggestions)
        doc.spans["suggestions"].attrs["scores"] = [span.probability for span in document.suggestions]
    doc.cats = dict.fromkeys(sorted(document.document_labels), 1.0)
    relations = [[head, tail, relation.label] for relation, head, tail in as_pairs(document, writing.losses)]
    doc.user_data.update(id=document.id, meta=json.dumps(dict(document.meta)), relations=relations)
    return doc
