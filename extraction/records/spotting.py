"""A tagger whose labels are the roles' numbers. It proposes far more than it believes, for a later model to weigh."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from extraction.batches import in_batches
from extraction.document import Document
from extraction.kernels import Floats
from extraction.overlaps import clear_of
from extraction.records.form import Form
from extraction.records.sections import Section
from extraction.tagging.chain import Chain
from extraction.tagging.crf import Crf
from extraction.tagging.examples import Examples
from extraction.tagging.model import BATCH_CHARACTERS
from extraction.tagging.scheme import Scheme
from extraction.text.tokens import Batch

FOLDS = 4
LONGEST_RUN = 40  # tokens


def taught(form: Form, sections: Sequence[Section], encoders: tuple[str, ...]) -> Crf:
    scheme = Scheme(tuple(map(str, range(len(form.roles)))))
    return Crf.untrained(encoders).trained_on(Examples.of([_lesson(own, form) for own in sections], scheme))


def held_out_chances(form: Form, sections: Sequence[Section], encoders: tuple[str, ...]) -> list[Floats]:
    """Each section's, by a tagger that has not seen it. Records are dealt evenly, as there may be very few."""
    order = sorted(range(len(sections)), key=lambda own: not sections[own].drawn)
    found: dict[int, Floats] = {}
    for fold in range(min(FOLDS, len(sections))):
        hidden = order[fold::FOLDS]
        seen = [sections[own] for own in sorted(set(order).difference(hidden))]
        tagger = taught(form, seen or sections, encoders)
        found |= dict(zip(hidden, chances(tagger, [sections[own] for own in hidden]), strict=True))
    return [found[own] for own in range(len(sections))]


def chances(tagger: Crf, sections: Iterable[Section]) -> Iterator[Floats]:
    """For each section (tokens, roles, 2): that a filler begins there, and that one continues."""
    steps, tags = tagger.transitions + tagger.scheme.legal_steps(), np.arange(1, tagger.scheme.tags).reshape(-1, 2)
    for texts in in_batches((own.text for own in sections), len, BATCH_CHARACTERS):
        batch = Batch.of(texts)
        marginals = Chain(tagger.scores(batch), steps, batch.first_tokens).marginals()
        yield from np.split(marginals[:, tags], batch.first_tokens[1:-1])


def runs(table: Floats, least: float) -> Iterator[tuple[int, int, int, float]]:
    """The role, first token, end and rough chance of each run. The chance of going on ignores where a run began."""
    going_on = np.zeros_like(table[:, :, 0])
    going_on[:-1] = (table[1:, :, 1] / (table[:-1].sum(axis=2) + 1e-9)).clip(0, 1)
    for first, role in np.argwhere(table[:, :, 0] >= least).tolist():
        left = float(table[first, role, 0])
        for end, onward in enumerate(going_on[first : first + LONGEST_RUN, role].tolist(), first + 1):
            if left * (1 - onward) >= least:
                yield role, first, end, left * (1 - onward)
            if (left := left * onward) < least:
                break


def _lesson(section: Section, form: Form) -> Document:
    """People link one mention of a filler, and its repeats are as good."""
    linked = [link.span._replace(label=str(link.role)) for link in section.drawn]
    repeats = [link.span._replace(label=str(link.role)) for link in [*section.repeats, *section.aliases]]
    rejected = [
        span._replace(label=str(number))
        for span in section.rejected
        for number, role in enumerate(form.roles)
        if span.label in role.labels
    ]
    return Document(
        section.text,
        spans=(*linked, *clear_of([*linked, *rejected], repeats)),
        rejected=tuple(rejected),
        state="done" if section.is_complete else "open",
    )
