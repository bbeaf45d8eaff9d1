"""Learns to fill a form: a tagger proposes values, one model picks the fillers, and another groups them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from scipy.special import expit

from extraction.batches import in_batches
from extraction.document import Document, Place, Reason, Span, SuggestedRelation
from extraction.errors import InputError
from extraction.kernels import Floats
from extraction.records import grouping, spotting, weighing
from extraction.records.form import Form
from extraction.records.habits import Habits
from extraction.records.regression import Regression, Rows
from extraction.records.sections import Section, sections_of
from extraction.records.values import Value, overlaps_among, values_in
from extraction.records.variants import variants_among
from extraction.relations.facts import WORTH_REVIEWING
from extraction.tagging.crf import Crf
from extraction.tagging.model import BATCH_CHARACTERS

__all__ = ["Filled", "Filler", "Form", "affordable"]

Filled = tuple[tuple[Span, ...], tuple[SuggestedRelation, ...]]

MOST_TO_ENCODE = 1_000_000  # characters: some minutes' reading, once
MOST_FILLERS = 500  # in a section, as every two are compared
KEPT_OF_F1 = 0.75  # on new text


def affordable(encoders: tuple[str, ...], characters: int) -> tuple[str, ...]:
    """Encoders make better records, but must read all of a collection, so a large one does without."""
    return encoders if characters <= MOST_TO_ENCODE else ()


@dataclass(frozen=True, eq=False)
class Filler:
    form: Form
    language: str
    habits: Habits
    tagger: Crf
    of_values: Regression
    of_pairs: Regression
    bar: float  # the least chance of a filler

    @classmethod
    def trained_on(
        cls, form: Form, documents: Sequence[Document], *, encoders: tuple[str, ...] = (), language: str = "en"
    ) -> "Filler":
        wanted = (own for own in documents if own.state != "skipped")
        sections = [own for document in wanted for own in sections_of(document, form, language) if own.teaches]
        if not any(own.drawn for own in sections):
            raise InputError("Not enough records: draw at least one to learn from.")
        habits = Habits.of(form, sections)
        proposed, known, pairs = [], [], []
        for section, table in zip(sections, spotting.held_out_chances(form, sections, encoders), strict=True):
            # What people have marked gives the answers away, so the tagger's proposals are judged without it.
            raw = replace(section, marked=(), suggested=(), rejected=(), closed_labels=frozenset())
            values = values_in(raw, form, habits.labels, table)
            proposed.append((weighing.evidence(section, form, table, values)[0], weighing.answers_for(section, values)))
            values = values_in(replace(section, suggested=()), form, habits.labels, table)
            values = [own for own in values if own.trust]
            known.append((weighing.evidence(section, form, table, values)[1], weighing.answers_for(section, values)))
            linked = {(own.role, section.wording(own.span)) for own in [*section.drawn, *section.refused]}
            values = [own for own in values if {(own.role, own.wording), (None, own.wording)} & linked]
            pairs.append((grouping.evidence(section, values), grouping.answers_for(section, values)))
        of_values = _fitted(weighing.prior_for(form), proposed + known)
        chances = np.concatenate([expit(of_values.log_odds(rows))[answers.any(axis=1)] for rows, answers in proposed])
        bar = _bar(chances, sum(answers[:, 0].sum() for _, answers in known))
        tagger = spotting.taught(form, sections, encoders)
        return cls(form, language, habits, tagger, of_values, _fitted(grouping.PRIOR, pairs), bar)

    def filled(self, documents: Sequence[Document]) -> Iterator[Filled]:
        """For each document, the spans that its records need, and the records."""
        for group in in_batches(documents, lambda own: len(own.text), BATCH_CHARACTERS):
            parts = [sections_of(document, self.form, self.language) for document in group]
            tables = spotting.chances(self.tagger, [own for sections in parts for own in sections])
            for sections in parts:
                spans: dict[Place, Span] = {}
                records = []
                for section, table in zip(sections, islice(tables, len(sections)), strict=True):
                    for fillers, chance in self._records(section, table):
                        places = tuple((role, span.place) for role, span in fillers)
                        records.append(SuggestedRelation(self.form.type, places, round(chance, 4)))
                        for _, span in fillers:
                            spans[span.place] = max(span, spans.get(span.place, span))
                yield tuple(sorted(spans.values())), tuple(records)

    def _records(self, section: Section, table: Floats) -> Iterator[tuple[list[tuple[str, Span]], float]]:
        values, chances = self._fillers(section, table)
        odds, roles = self._pair_odds(section, values), [own.role for own in values]
        refused = defaultdict(set)
        for link in section.refused:
            refused[link.record].add(section.wording(link.span))
        for members in grouping.widest(grouping.trimmed(own, chances, odds) for own in grouping.grouped(odds, roles)):
            if {values[own].wording for own in members} in refused.values():
                continue
            members.sort(key=roles.__getitem__)
            fillers, mentions = [], grouping.mentions_for(section, [values[own] for own in members])
            for own, mention in zip(members, mentions, strict=True):
                start, end, label = mention.span.place
                chance = round(float(max(chances[own], mention.trust)), 4)
                span = Span(section.offset + start, section.offset + end, label, chance, reason=Reason.LEARNED)
                fillers.append((self.form.roles[roles[own]].name, span))
            yield fillers, grouping.chance_of(members, chances, odds)

    def _pair_odds(self, section: Section, values: Sequence[Value]) -> np.ndarray:
        """(values, values): the log odds of being in one record."""
        roles, odds = np.array([own.role for own in values], int), np.zeros((len(values),) * 2)
        odds[grouping.pairs_of(len(values))] = self.of_pairs.log_odds(grouping.evidence(section, values))
        wordings = np.array([own.wording for own in values], object)
        is_barred = (roles[:, None] == roles) & (self.habits.is_single[roles] | variants_among(wordings.tolist()))
        return np.where(is_barred | (wordings[:, None] == wordings), -np.inf, odds + odds.T)

    def _fillers(self, section: Section, table: Floats) -> tuple[list[Value], np.ndarray]:
        """The likely values that are not mere variants of likelier ones, and their chances."""
        values = values_in(section, self.form, self.habits.labels, table)
        proposed, known = (
            expit(self.of_values.log_odds(own)) for own in weighing.evidence(section, self.form, table, values)
        )
        trust = np.array([own.trust for own in values])
        chances = trust * known + (1 - trust) * proposed
        order = np.argsort(-chances, kind="stable")[: min((chances >= self.bar).sum(), MOST_FILLERS)]
        values, chances = [values[own] for own in order], chances[order]
        roles = np.array([own.role for own in values], int)
        wordings = np.array([own.wording for own in values], object)
        is_same_role, overlaps = roles[:, None] == roles, overlaps_among(values)
        clashes = is_same_role & (overlaps | (variants_among(wordings.tolist()) & ~self.habits.is_exact[roles]))
        clashes |= (wordings[:, None] == wordings) & overlaps & (chances[:, None] < 0.5)
        kept: list[int] = []
        for own in range(len(values)):
            if not clashes[own, kept].any():
                kept.append(own)
        return [values[own] for own in kept], chances[kept]


def _fitted(prior: np.ndarray, lessons: Sequence[tuple[Rows, np.ndarray]]) -> Regression:
    rows, answers = zip(*lessons, strict=True)
    return Regression.fitted(prior, Rows.stacked(rows), np.concatenate(answers))


def _bar(chances: np.ndarray, fillers: float) -> float:
    """F1 gains from any answer whose chance is over half the best F1, which the lessons themselves overstate."""
    right = np.sort(chances)[::-1].cumsum()
    f1 = 2 * right / (np.arange(1, len(right) + 1) + fillers)
    return float((KEPT_OF_F1 * f1 / 2).max(initial=WORTH_REVIEWING))
