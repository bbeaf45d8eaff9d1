"""Which documents have which words, without reading any."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from django.db.models import QuerySet

from annotate.models import Bucket, Project, Sheet
from annotate.queries.documents import among
from annotate.queries.sheets import state_counts
from extraction.retrieval import phrase_index, postings
from extraction.retrieval.postings import Postings
from extraction.rules.language import Pattern, literal
from extraction.rules.matching import Phrases, words_in

AT_A_TIME = 500


class Index:
    """As of one moment. Documents that came later can match anything, so callers check the texts."""

    def __init__(self, project: Project) -> None:
        self.project, self.total = project, state_counts(project)["all"]
        self._segments = dict(project.segments.filter(is_whole=True).order_by("last").values_list("pk", "last"))
        self.last = max(self._segments.values(), default=0)

    def of(self, keys: Iterable[int]) -> dict[int, Postings]:
        wanted, found = defaultdict(list), dict[int, Postings]()
        for key in set(keys):
            wanted[postings.bucket_of(key)].append(key)
        for number, own in wanted.items():
            rows = dict(
                Bucket.objects.filter(segment__in=self._segments, number=number).values_list("segment", "postings")
            )
            ordered = [rows[segment] for segment in self._segments if segment in rows]
            found |= {key: postings.unpacked(key, ordered, self.total) for key in own}
        return Index(self.project).of(found) if self._is_outdated() else found

    def candidates(self, patterns: Sequence[Pattern], keys: Sequence[int] = ()) -> Postings | None:
        """The indexed documents that have these keys, and what every pattern needs. None if nothing is needed."""
        found = self.of([*keys, *(key for own in patterns for key in words_in(own))])
        parts = [*(found[key] for key in keys), *filter(None, (postings.with_words_of(own, found) for own in patterns))]
        if not parts:
            return None
        shared = postings.in_all(parts)
        return shared.only(slice(np.searchsorted(shared.documents, self.last, "right")))

    def having(self, phrase: str, keys: Sequence[int] = ()) -> Postings | None:
        """A word with a full stop can be part of a longer token, as U.S is of U.S., so it narrows nothing."""
        return self.candidates([literal(word) for word in phrase.split() if "." not in word], keys)

    def noun_phrases(self, ids: Sequence[int]) -> list[Phrases]:
        found, numbers = defaultdict(list), set(map(phrase_index.bucket_of, ids))
        rows = Bucket.objects.filter(segment__in=self._segments, number__in=among(numbers))
        for number, content in rows.values_list("number", "postings"):
            found[number].append(content)
        if self._is_outdated():
            return Index(self.project).noun_phrases(ids)
        return [phrase_index.unpacked(id, found[phrase_index.bucket_of(id)]) if id <= self.last else None for id in ids]

    def _is_outdated(self) -> bool:
        """Whether a segment has been made anew."""
        return self.project.segments.filter(pk__in=self._segments).count() < len(self._segments)

    def unindexed(self) -> QuerySet[Sheet]:
        return self.project.sheets.shared().filter(document__gt=self.last)

    def in_order(self, candidates: Postings | None, after: int = 0) -> Iterator[list[int]]:
        """Their ids after this one, a few at a time, and then those of the documents that are not indexed yet."""
        if candidates:
            ids = candidates.documents[np.searchsorted(candidates.documents, after, "right") :]
            yield from (ids[first : first + AT_A_TIME].tolist() for first in range(0, len(ids), AT_A_TIME))
            after = max(after, self.last)
        later = self.project.sheets.shared().order_by("document_id").values_list("document", flat=True)
        while batch := list(later.filter(document__gt=after)[:AT_A_TIME]):
            yield batch
            after = batch[-1]
