"""What people's sheets say about each token. Unlabelled is not negative, unless the sheet is done."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from extraction.document import Document, Span, check_label_count
from extraction.errors import NotEnoughLabels
from extraction.kernels import Flags, Floats, Ints, kernel
from extraction.tagging.masks import masks_of, rejections
from extraction.tagging.scheme import OUTSIDE, Scheme, continues_span
from extraction.text.tokens import NEW_DOCUMENT, NEW_LINE, SPACED, WORD, Batch, keys_of

LONGEST_PIECE = 128

Entry = tuple[str, str]  # a term and its label


@dataclass(frozen=True, eq=False)
class Examples:
    """Tokens with a mask of allowed tags, cut into pieces of about a sentence: one training step each."""

    scheme: Scheme
    batch: Batch
    path: Ints  # (tokens,) the tags of people's spans, and OUTSIDE elsewhere
    masks: Floats  # (distinct masks, width) log priors; the first `scheme.tags` rows each allow one tag
    mask_numbers: Ints  # (tokens,)
    piece_bounds: Ints  # (pieces + 1,)
    is_informative: Flags  # (pieces,) whether anyone has said anything about it
    documents: Sequence[Document]
    entries: Sequence[Entry] = ()  # of dictionaries, for the taggers that learn from their words

    @classmethod
    def of(cls, documents: Sequence[Document], known: Scheme) -> "Examples":
        """Labels that are not `known` yet are added to the scheme."""
        spans = [document.spans for document in documents]
        scheme = known.including({span.label for own in spans for span in own})
        if not scheme.labels:
            raise NotEnoughLabels
        check_label_count(len(scheme.labels))
        batch = Batch.of([document.text for document in documents])
        path = path_of(spans, batch, scheme)
        rejected, rejected_labels = rejections(documents, batch)
        masks, mask_numbers = masks_of(documents, batch, scheme, path, rejected, rejected_labels)
        bounds = piece_bounds(batch, path)
        is_done = np.array([document.state == "done" for document in documents])[batch.text_of_tokens()]
        is_informative = np.logical_or.reduceat(is_done | (path > OUTSIDE) | (rejected > 0), bounds[:-1])
        return cls(scheme, batch, path, masks, mask_numbers, bounds, is_informative, documents)

    def informative_tokens(self) -> Flags:
        return np.repeat(self.is_informative, np.diff(self.piece_bounds))

    def masks_at(self, tokens: np.ndarray) -> Floats:
        return self.masks[self.mask_numbers[tokens], : self.scheme.tags]

    def absence(self) -> Floats:
        """(tokens, labels): how sure it is that no span of a label has been overlooked there."""
        sureness = 1 - np.exp(self.masks[:, 1 : self.scheme.tags : 2])
        sureness[: self.scheme.tags] = 1
        return sureness[self.mask_numbers]

    def listed(self) -> "Examples | None":
        """The entries of its own labels, as texts."""
        documents = as_documents(own for own in self.entries if own[1] in self.scheme.labels)
        return Examples.of(documents, self.scheme) if documents else None


def as_documents(entries: Iterable[Entry]) -> list[Document]:
    return [Document(term, spans=(Span(0, len(term), label),), state="done") for term, label in entries]


def path_of(spans_by_text: Sequence[Sequence[Span]], batch: Batch, scheme: Scheme) -> Ints:
    """A span grows to whole tokens. Where spans overlap, the longest wins."""
    spans = [span for own in spans_by_text for span in own]
    texts = np.repeat(np.arange(len(spans_by_text), dtype=np.int32), [len(own) for own in spans_by_text])
    starts, ends = (np.fromiter(map(itemgetter(column), spans), np.int32, len(spans)) for column in (0, 1))
    beginning = {label: 2 * number + 1 for number, label in enumerate(scheme.labels)}
    tags = np.fromiter(map(beginning.__getitem__, map(itemgetter(2), spans)), np.int32, len(spans))
    firsts, stops = batch.tokens_under(texts, starts, ends)
    path = np.zeros(len(batch), np.int32)
    _paint(path, firsts, stops, tags, np.argsort(firsts - stops, kind="stable"))
    return path


@kernel
def _paint(path: Ints, firsts: Ints, stops: Ints, tags: Ints, order: np.ndarray) -> None:
    for span in order:
        first, stop = firsts[span], stops[span]
        # Longer spans came first, so any that overlaps this one covers one of its ends.
        if first < stop and path[first] == OUTSIDE and path[stop - 1] == OUTSIDE:
            for token in range(first, stop):
                path[token] = tags[span] + (token > first)


def piece_bounds(batch: Batch, path: Ints) -> Ints:
    """A piece starts as if after an outside tag, so cut where that is true and a sentence is likely to end."""
    words, gaps = batch.attributes[:, WORD], batch.gaps[1:]
    ends_sentence = (np.isin(words, keys_of(".!?")) & (gaps >= SPACED)) | np.isin(words, keys_of("。！？"))
    cuts = batch.gaps == NEW_DOCUMENT
    cuts[1:] |= (ends_sentence | (gaps >= NEW_LINE)) & (path == OUTSIDE)
    positions = np.arange(len(cuts))
    since_cut = positions - np.maximum.accumulate(positions * cuts)
    cuts[:-1] |= (since_cut[:-1] % LONGEST_PIECE == 0) & ~continues_span(path)
    return np.flatnonzero(cuts).astype(np.int32)
