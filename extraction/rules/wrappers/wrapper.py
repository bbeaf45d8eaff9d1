"""A site's wrapper, and what it makes of a page."""

from math import ceil, log
from typing import NamedTuple

from extraction.document import Reason, Span, SuggestedRelation
from extraction.rules.wrappers.extractors import Scope, Steps, nodes_at
from extraction.rules.wrappers.fields import Choice, Look
from extraction.rules.wrappers.pages import Page, Range
from extraction.rules.wrappers.records import Key, Record, in_order

SAME_TEMPLATE = 0.3  # the share of two pages' kinds of element that both have
USUAL = 0.9  # a field that so many records have is missed where it is lacking
ERROR, RISK = 0.1, 0.1  # of the PAC bound
IN_DOUBT = 0.5


class Field(NamedTuple):
    key: Key
    choices: list[Choice]
    look: Look
    is_required: bool  # every labelled record has it
    share: float  # of the other records that have it

    def values(self, scope: Scope) -> list[Range]:
        return sorted({value for own in self.choices for value in own.values(scope)})

    def disputed(self, scope: Scope) -> set[Range]:
        """Where a rival extractor differs. One that finds nothing has only failed."""
        pairs = ((set(own.values(scope)), rival.values(scope)) for own in self.choices for rival in own.rivals)
        return {value for found, theirs in pairs if theirs for value in found.symmetric_difference(theirs)}


class Reading(NamedTuple):
    spans: list[Span]
    records: list[SuggestedRelation]  # their type and roles are empty unless a person has drawn one
    doubt: float  # what labelling the page would teach
    misfit: str = ""  # template, records, missing or odd
    label: str = ""  # of the field that is so


class Wrapper(NamedTuple):
    templates: list[frozenset[tuple[object, ...]]]  # of its labelled pages
    container: Steps  # of each record of a list; none where the page is the scope
    is_flat: bool  # a list with no element around each record
    fields: list[Field]
    type: str
    examples: int  # labelled records

    def likeness(self, page: Page) -> float:
        return max(likeness(page.template, own) for own in self.templates)

    def scopes(self, page: Page) -> list[Scope]:
        whole = Scope(page, page.root)
        return [Scope(page, own) for own in nodes_at(self.container, whole)] if self.container else [whole]

    def records(self, scope: Scope) -> list[Record]:
        """An element of a list that lacks most fields is a heading or an advert."""
        record = {own.key: values for own in self.fields if (values := own.values(scope))}
        if self.is_flat:
            return in_order((value, key) for key, own in record.items() for value in own)
        required = [own.key in record for own in self.fields if own.is_required]
        return [record] if record and (not self.container or 2 * sum(required) > len(required) - 1) else []

    def read(self, page: Page) -> Reading:
        spans, records, misfit, disputes = list[Span](), list[SuggestedRelation](), ("", ""), set[Key]()
        sure = 1 - 1 / (2 * self.examples + 2 + 4 * sum(own.errors for field in self.fields for own in field.choices))
        for scope in self.scopes(page):
            found = self.records(scope)
            disputed = {field.key: field.disputed(scope) for field in self.fields if found}
            disputes.update(key for key, own in disputed.items() if own)
            for record in found:
                fillers = []
                for field in self.fields:
                    if field.key not in record and field.is_required and field.share >= USUAL:
                        misfit = "missing", field.key.label
                    for value in record.get(field.key, ()):
                        if is_odd := not field.look.fits(page.text_of(value)):
                            misfit = "odd", field.key.label
                        chance = IN_DOUBT if is_odd or value in disputed[field.key] else min(round(sure, 2), 0.99)
                        spans.append(Span(*page.offsets(value), field.key.label, chance, reason=Reason.WRAPPER))
                        fillers.append((field.key.role, spans[-1].place))
                chance = min(own.probability or 0 for own in spans[-len(fillers) :])
                records.append(SuggestedRelation(self.type, tuple(fillers), chance))
        if not records:
            return Reading([], [], len(self.fields), "records")
        return Reading(
            sorted(spans, key=lambda own: own.place), records, len(disputes) + 0.5 * bool(misfit[0]), *misfit
        )

    @property
    def examples_needed(self) -> int:
        """Then each field's extractor errs on under `ERROR` of the records, but for a chance of `RISK`."""
        return ceil(self._complexity / ERROR)

    @property
    def error_bound(self) -> float:
        return min(self._complexity / self.examples, 1)

    @property
    def _complexity(self) -> float:
        hypotheses = max(sum(log(own.tried) for own in field.choices) for field in self.fields)
        return hypotheses - log(RISK / len(self.fields))


def likeness(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / max(len(one | other), 1)


def read(wrappers: list[Wrapper], page: Page) -> tuple[int | None, Reading]:
    """With the position of the wrapper whose template it has."""
    best, number = max(((own.likeness(page), number) for number, own in enumerate(wrappers)), default=(0, 0))
    return (number, wrappers[number].read(page)) if best >= SAME_TEMPLATE else (None, Reading([], [], 0.25, "template"))
