"""A project's documents, as the plans see them."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from annotate.models import Project, StoredDocument
from annotate.queries.documents import among
from annotate.queries.index import Index
from extraction.retrieval.postings import Ids, Postings


class StoredCorpus:
    """Without the documents that come after it is made."""

    def __init__(self, project: Project) -> None:
        self._project, self._index = project, Index(project)

    @cached_property
    def _order(self) -> Ids:
        sheets = self._project.sheets.shared().filter(document__lte=self._index.last).order_by("lot", "pk")
        return np.fromiter(sheets.values_list("document", flat=True).iterator(20_000), np.int64)

    @property
    def total(self) -> int:
        return len(self._order)

    def at_random(self, first: int, count: int) -> Sequence[int]:
        return self._order[first : first + count].tolist()

    def texts(self, ids: Sequence[int]) -> Sequence[str]:
        found = dict(StoredDocument.objects.filter(pk__in=among(ids)).values_list("pk", "text"))
        return [found.get(id, "") for id in ids]

    def postings(self, keys: Iterable[int]) -> dict[int, Postings]:
        """The index can outlive a document."""
        found = self._index.of(keys).items()
        return {key: own.only(np.isin(own.documents, self._order)) for key, own in found}
