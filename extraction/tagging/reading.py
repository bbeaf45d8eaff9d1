"""What the encoders must read before a model can learn from documents, or tag them."""

from collections.abc import Sequence

import numpy as np

from extraction.document import Document
from extraction.tagging.examples import Examples
from extraction.tagging.scheme import Scheme
from extraction.text.passages import Passages
from extraction.text.tokens import Batch
from extraction.text.vectors import are_read


def to_tag(texts: Sequence[str]) -> list[str]:
    return Passages.of(Batch.of(texts)).texts


def to_learn(documents: Sequence[Document]) -> list[str]:
    return _informative(documents)[1].texts if documents else []


def unread_in(encoders: Sequence[str], documents: Sequence[Document]) -> list[int]:
    """For each document, how many characters learning from it would have them read."""
    if not encoders or not documents:
        return [0] * len(documents)
    batch, passages = _informative(documents)
    lengths = np.array([len(text) for text in passages.texts]) * np.logical_not(are_read(encoders, passages.texts))
    return np.bincount(batch.text_of_tokens()[passages.firsts], lengths, len(documents)).astype(int).tolist()


def affordable_part(encoders: Sequence[str], text: str, budget: int) -> str:
    """The text's beginning, as far as they can get by reading about so many characters more."""
    if not encoders or len(text) <= budget:
        return text
    passages = Passages.of(batch := Batch.of([text]))
    for passage, first, is_read in zip(
        passages.texts, passages.firsts, are_read(encoders, passages.texts), strict=True
    ):
        if not is_read and budget <= 0:
            return text[: batch.starts[first]]
        budget -= 0 if is_read else len(passage)
    return text


def _informative(documents: Sequence[Document]) -> tuple[Batch, Passages]:
    has_labels = any(document.spans for document in documents)
    examples = Examples.of(documents, Scheme() if has_labels else Scheme(("any",)))
    return examples.batch, Passages.of(examples.batch, examples.informative_tokens())
