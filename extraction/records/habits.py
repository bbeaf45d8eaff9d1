"""What the drawn records show of each role, by counting."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from extraction.kernels import Flags
from extraction.records.form import Form
from extraction.records.sections import Section
from extraction.records.variants import are_variants

OFTEN = 0.25


@dataclass(frozen=True, eq=False)
class Habits:
    labels: tuple[str, ...]  # the commonest
    is_single: Flags  # no record has two fillers of it
    is_exact: Flags  # its variants are often different things, as president and vice president are

    @classmethod
    def of(cls, form: Form, sections: Sequence[Section]) -> "Habits":
        counts = Counter((link.role, link.span.label) for section in sections for link in section.drawn)
        is_single, (several, alike) = np.ones(len(form.roles), np.bool_), np.zeros((2, len(form.roles)))
        for section in sections:
            fillers = defaultdict(set)
            for span, record, role in section.drawn:
                fillers[role].add((record, section.wording(span)))
            for role, own in fillers.items():
                wordings = {wording for _, wording in own}
                is_single[role] &= len({record for record, _ in own}) == len(own)
                several[role] += len(wordings) > 1
                alike[role] += any(are_variants(*pair) for pair in combinations(wordings, 2))
        labels = (
            max((counts[number, label], label) for label in role.labels)[1] for number, role in enumerate(form.roles)
        )
        return cls(tuple(labels), is_single, alike > OFTEN * several)
