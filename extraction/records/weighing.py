"""The evidence that a value fills its role: the tagger's chances, its rivals, its company and the words around it."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from extraction.kernels import Floats
from extraction.records.form import Form
from extraction.records.regression import Rows, salted
from extraction.records.sections import Section
from extraction.records.values import FAINTEST, Value, overlaps_among
from extraction.records.variants import variants_among
from extraction.text.tokens import LOWER, SHAPE

# The mean and spread of each measure's weight: for the role tagger's proposals, and for spans that are known.
_PRIOR = np.array(
    [
        [(0.0, 1.0), (1.5, 1.5)],  # a constant
        [(0.6, 0.3), (0.0, 0.2)],  # the log odds of its best mention,
        [(0.2, 0.3), (0.3, 0.2)],  # and of that mention's words
        [(0.0, 0.5), (1.0, 0.3)],  # its share, among the roles that its label could fill
        [(0.3, 0.3), (0.0, 0.3)],  # the chances of all its mentions,
        [(0.0, 0.3), (0.0, 0.3)],  # and with its variants'
        [(0.0, 0.3), (0.0, 0.3)],  # the number of its mentions
        [(0.0, 0.5), (0.0, 0.5)],  # how far it is behind its best variant,
        [(-0.5, 1.0), (-1.0, 0.5)],  # and behind its best rival
        [(0.0, 1.0), (0.0, 0.5)],  # whether it is behind at all
        [(0.0, 0.5), (0.0, 0.5)],  # the chance of that rival
        [(-1.0, 1.0), (0.0, 0.5)],  # the most that another role claims any of its words
        [(0.0, 0.5), (0.0, 0.5)],  # the rivals that come before it
        [(0.0, 0.3), (0.0, 0.3)],  # the sentences before it
        [(0.5, 0.5), (0.5, 0.5)],  # other roles' fillers in its sentence,
        [(0.5, 1.5), (0.0, 0.5)],  # and in the section
        [(0.0, 0.3), (0.0, 0.3)],  # its length
    ]
).swapaxes(0, 1)
OWN_SPREAD = 0.5  # how far one role's weights may stray from all roles', as a share of the spread
NEAR, REACH = 4, 40  # tokens
MOST_MENTIONS = 3
STRONG, FAIR, WEAK = 0.4, 0.25, 0.1  # cues
# How far a value that is not linked counts as wrong in an open document, in a record's sentences and elsewhere.
PASSED_OVER, UNSEEN = 0.7, 0.2


def prior_for(form: Form) -> np.ndarray:
    return np.vstack([np.vstack([own, *[own * (0, OWN_SPREAD)] * len(form.roles)]) for own in _PRIOR])


def evidence(section: Section, form: Form, table: Floats, values: Sequence[Value]) -> tuple[Rows, Rows]:
    """Taking each value for a mere proposal, and for a known span."""
    roles = np.array([value.role for value in values], int)
    blocks = np.column_stack([np.ones(len(values)), np.eye(len(form.roles))[roles]])
    shared = _measures(section, form, table, values, roles)
    measures = (blocks[:, :, None] * shared[:, None]).reshape(len(values), len(prior_for(form)) // 2).astype(np.float32)
    owners, cues, strengths = map(np.concatenate, zip(*_cues(section, values, roles), strict=True))
    proposed, known = np.hstack([measures, 0 * measures]), np.hstack([0 * measures, measures])
    return Rows(proposed, owners, cues, strengths), Rows(known, owners, cues, strengths)


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return np.log((chances + FAINTEST / 2) / (1 - chances.clip(0, 1) + FAINTEST / 2))


def _measures(section: Section, form: Form, table: Floats, values: Sequence[Value], roles: np.ndarray) -> np.ndarray:
    best = [max(value.mentions, key=lambda own: own.inside) for value in values]
    chances = np.array([value.chance for value in values])
    totals = np.array([sum(own.chance for own in value.mentions) for value in values])
    firsts = np.array([min(own.first for own in value.mentions) for value in values], int)
    is_same_role, is_alike = (
        roles[:, None] == roles,
        variants_among([own.wording for own in values]) | overlaps_among(values),
    )
    variants, rivals = (is_same_role & is_alike) * chances, (is_same_role & ~is_alike) * chances
    best_variant, best_rival = variants.max(axis=1, initial=0), rivals.max(axis=1, initial=0)

    shares_label = np.array([[bool(one.labels & other.labels) for other in form.roles] for one in form.roles])
    masses = np.array([table[own.first : own.end].sum(axis=(0, 2)) for own in best]).reshape(-1, len(form.roles)) + 1e-6
    shares = masses[range(len(values)), roles] / (masses * shares_label[roles]).sum(axis=1)

    inside, is_other = table.sum(axis=2), roles[:, None] != np.arange(len(form.roles))
    by_sentence = np.zeros((section.sentences.max(initial=0) + 1, len(form.roles)))
    np.maximum.at(by_sentence, section.sentences, inside)
    sentences = section.sentences[[own.first for own in best]]
    claims = np.array([inside[own.first : own.end].max(axis=0) for own in best]).reshape(is_other.shape)
    return np.column_stack(
        [
            np.ones(len(values)),
            _log_odds(chances),
            _log_odds(np.array([own.inside for own in best])),
            np.log(shares + FAINTEST),
            np.log1p(totals),
            np.log1p((is_same_role & is_alike) @ totals),
            np.log([len(value.mentions) for value in values]),
            best_variant - chances,
            (best_rival - chances).clip(0),
            best_rival > best_variant,
            best_rival,
            (claims * is_other).max(axis=1),
            (rivals * (firsts < firsts[:, None])).max(axis=1, initial=0),
            np.log1p(section.sentences[firsts]),
            np.log1p((by_sentence[sentences] * is_other).sum(axis=1)),
            np.log1p(is_other @ by_sentence.max(axis=0)),
            np.log([own.end - own.first for own in best]),
        ]
    )


def _cues(section: Section, values: Sequence[Value], roles: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """Each kind as the rows, keys and strengths of its cues. A value's mentions share one voice."""
    words, shapes = (np.append(section.batch.attributes[:, own], np.zeros(REACH, np.uint64)) for own in (LOWER, SHAPE))
    mentions = [(row, *own[1:3]) for row, value in enumerate(values) for own in value.mentions[:MOST_MENTIONS]]
    owners, firsts, ends = np.array(mentions, int).reshape(-1, 3).T
    voices = 1 / np.bincount(owners)[owners]
    edges = [words[firsts], words[ends - 1], words[firsts - 1], words[ends], shapes[firsts], shapes[ends - 1]]
    edges += [
        salted(words[firsts - 1], words[firsts - 2]),
        salted(words[ends], words[ends + 1]),
        section.batch.gaps[firsts],
        section.batch.gaps[ends],
    ]
    for kind, keys in enumerate(edges):
        yield owners, salted(keys, kind, roles[owners]), STRONG * voices

    sentences = section.sentences[firsts]
    opens, closes = (np.searchsorted(section.sentences, sentences, side) for side in ("left", "right"))
    stretches = [
        (firsts, ends, STRONG),
        (np.maximum(firsts - NEAR, opens), firsts, FAIR),
        (ends, np.minimum(ends + NEAR, closes), FAIR),
        (np.maximum(firsts - REACH, opens), np.minimum(ends + REACH, closes), WEAK),
    ]
    for kind, (starts, stops, strength) in enumerate(stretches, len(edges)):
        which, tokens = tokens_between(starts, stops)
        yield owners[which], salted(words[tokens], kind, roles[owners[which]]), strength * voices[which]
    yield owners[which], words[tokens], WEAK * voices[which]  # the sentence's words speak for all roles alike, too


def tokens_between(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The number of a stretch, and a token of it, for each token of each."""
    lengths = (stops - starts).clip(0)
    which = np.arange(len(starts)).repeat(lengths)
    return which, np.arange(len(which)) + (starts + lengths - lengths.cumsum())[which]


def answers_for(section: Section, values: Sequence[Value]) -> np.ndarray:
    """(values, 2): what weighs for each being a filler, and against.

    An open document gives only hints: whoever drew a record has probably seen what else its sentences hold.
    """
    right = {(link.role, section.wording(link.span)) for link in [*section.drawn, *section.aliases]}
    seen = {
        section.sentences[first]
        for first, end in section.tokens_under([own.span for own in section.drawn])
        if first < end
    }
    sizes = Counter(link.record for link in section.refused)
    blame = {section.wording(link.span): 1 / sizes[link.record] for link in section.refused}
    blame |= {section.wording(span): 1 for span in section.rejected}
    answers = np.zeros((len(values), 2))
    for row, value in zip(answers, values, strict=True):
        if (value.role, value.wording) in right:
            row[0] = 1
        elif section.is_complete:
            row[1] = 1
        else:
            is_seen = any(section.sentences[own.first] in seen for own in value.mentions)
            row[1] = max(blame.get(value.wording, 0), PASSED_OVER if is_seen else UNSEEN if section.drawn else 0)
    return answers
