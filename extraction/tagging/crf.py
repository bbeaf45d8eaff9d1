"""A conditional random field: the default tagger."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from extraction.kernels import Floats, Ints, kernel, prefetch
from extraction.keys import ABSENT, Vocabulary
from extraction.tagging import collective
from extraction.tagging.descent import Parameters, Targets, Workspace, descend, sum_weights
from extraction.tagging.dictionary import Dictionary
from extraction.tagging.examples import Examples
from extraction.tagging.features import TEMPLATES, feature_keys
from extraction.tagging.general import General
from extraction.tagging.lanes import pad
from extraction.tagging.scheme import OUTSIDE, Scheme
from extraction.tagging.states import Embedder
from extraction.text.pretrained import AS_TAGGER
from extraction.text.tokens import Batch

RATE = 0.25
FAINT = 0.1  # a feature whose squared gradients sum to less has learned too little to be worth keeping
# Small sets get more passes, for about the same number of tokens visited.
VISITS, FEWEST_PASSES, MOST_PASSES = 800_000, 3, 20
DROPPED = 0.6  # the share of an encoder's dimensions that each training step leaves out
TOWARDS_RECALL = 0.5  # with them all back, the outside tag, which has the most evidence, would win too often
# What each update keeps. Beside states, word weights would grow to crowd them out; alone, they would grow too stiff.
KEPT_OF_WEIGHTS, KEPT_OF_SQUARES = np.float32(0.98), np.float32(0.9)
WARM_CARE = 0.5  # word features slow down by themselves, and the states' weights must too
WARM_PASSES = 5  # more would overfit the replayed sheets, update after update


@dataclass(frozen=True, eq=False)
class Crf:
    scheme: Scheme
    dictionary: Dictionary
    features: Vocabulary
    weights: Floats  # (features + 1, width); the last row is zero, and stands for any unknown feature
    transitions: Floats  # (previous tag, next tag)
    # AdaGrad's memory, with which a warm start goes on where training stopped.
    squares: Floats
    transition_squares: Floats
    embedder: Embedder
    dense: Floats  # (dimensions, width) the weights of the embedder's states
    general: General
    taught: int  # tokens, in its largest lesson
    agreement: Floats  # along the edges of `collective.py`
    is_collective = True

    def __post_init__(self) -> None:
        # Kernels do not check their bounds, so a file's arrays must be checked here.
        if (
            self.weights.shape != (len(self.features) + 1, self.scheme.width)
            or self.transitions.shape != (self.scheme.tags,) * 2
        ):
            raise ValueError("The weights do not fit the features and labels.")
        if self.dense.shape != (len(self.embedder.centre), self.scheme.width) or len(self.dense) % 4:
            raise ValueError("The weights do not fit the encoder and labels.")

    @classmethod
    def untrained(cls, encoders: tuple[str, ...] = (), kinds: Mapping[str, str] | None = None) -> Self:
        """With a pretrained tagger among the encoders, it already tags the labels that have `kinds`."""
        taggers = tuple(model for model in encoders if model.endswith(AS_TAGGER))
        general = General.of(taggers, kinds or {})
        scheme, nothing = Scheme().including(general.labels), np.zeros((0, 0), np.float32)
        return cls(
            scheme,
            Dictionary.empty(),
            Vocabulary.empty(),
            pad(nothing, 1, scheme.width, 0),
            pad(nothing, scheme.tags, scheme.tags, 0),
            nothing.ravel(),
            nothing,
            Embedder.of(tuple(model for model in encoders if model not in taggers)),
            pad(nothing, 0, scheme.width, 0),
            general,
            0,
            np.zeros((2, len(scheme.labels), 2), np.float32),
        )

    @property
    def encoders(self) -> tuple[str, ...]:
        return (self.embedder.models if len(self.dense) else ()) + self.general.models

    def trained_on(self, examples: Examples) -> Self:
        scheme, dictionary = examples.scheme, self.dictionary.including(examples)
        keys = feature_keys(self.embedder.recased(examples.batch), dictionary.match(examples.batch, held_out=True))
        features, numbers = self.features.extended(keys, len(examples.batch) * TEMPLATES)
        wanted = examples.informative_tokens()
        embedder = self.embedder.fitted_to(examples.batch, wanted)
        states, priors = embedder.states(examples.batch, wanted), self.general.scores(examples.batch, scheme, wanted)
        model = Parameters(
            pad(
                self.weights * KEPT_OF_WEIGHTS if len(self.dense) else self.weights, len(features) + 1, scheme.width, 0
            ),
            np.pad(
                self.squares if len(self.dense) else self.squares * KEPT_OF_SQUARES,
                (0, len(features) + 1 - len(self.squares)),
            ),
            pad(self.transitions, scheme.tags, scheme.width, 0)
            + pad(scheme.legal_steps(), scheme.tags, scheme.width, -np.inf),
            pad(self.transition_squares, scheme.tags, scheme.width, 0),
            pad(self.dense, states.shape[1], scheme.width, 0),
        )
        work = Workspace.empty(np.diff(examples.piece_bounds).max(initial=0), scheme.width, states.shape[1])
        pieces = np.flatnonzero(examples.is_informative).astype(np.int32)
        taught = int(wanted.sum())
        most = WARM_PASSES if self.taught else MOST_PASSES
        passes = np.clip(VISITS // max(taught, 1), FEWEST_PASSES, most)
        care = WARM_CARE if self.taught else 1.0
        shuffler = np.random.default_rng(0)
        for number in range(passes):
            noise = _dropout(embedder, number)
            targets = Targets(
                numbers.reshape(-1, TEMPLATES),
                examples.masks,
                examples.mask_numbers,
                examples.piece_bounds,
                scheme.tags,
                states,
                priors,
                noise,
            )
            descend(model, targets, shuffler.permutation(pieces), RATE * (1 - number / passes), care, work)

        is_kept = np.append(model.squares[:-1] > FAINT, True)
        kept = Vocabulary(features.keys[is_kept[:-1]])
        transitions = np.nan_to_num(model.transitions[:, : scheme.tags], neginf=0)
        weights, squares = model.weights.compress(is_kept, axis=0), model.squares[is_kept]
        agreement = np.pad(self.agreement, ((0, 0), (0, len(scheme.labels) - len(self.scheme.labels)), (0, 0)))
        return type(self)(
            scheme,
            dictionary,
            kept,
            weights,
            transitions,
            squares,
            model.transition_squares,
            embedder,
            model.dense,
            self.general,
            max(self.taught, taught),
            agreement + collective.agreement_in(examples) if self.is_collective else agreement,
        )

    def scores(self, batch: Batch) -> Floats:
        scores, done = np.empty((len(batch), self.scheme.width), np.float32), 0
        for keys in feature_keys(self.embedder.recased(batch), self.dictionary.match(batch)):
            _score(self.weights, self.features.find(keys), scores[done:])
            done += len(keys)
        if self.general.models:
            scores += self.general.scores(batch, self.scheme)
        if len(self.dense):
            self.embedder.add_scores(batch, self.dense, scores)
            scores[:, OUTSIDE] -= TOWARDS_RECALL
        if self.is_collective:
            collective.add_messages(batch, scores, self.transitions + self.scheme.legal_steps(), self.agreement)
        return scores


class ChainCrf(Crf):
    is_collective = False


def _dropout(embedder: Embedder, seed: int) -> Floats:
    is_kept = np.random.default_rng(seed).random(16 * len(embedder.centre) + 1) >= DROPPED
    return (is_kept * (embedder.unit / (1 - DROPPED))).astype(np.float32)


@kernel
def _score(weights: Floats, features: Ints, scores: Floats) -> None:
    for token in range(len(features)):
        for template in range(TEMPLATES):
            features[token, template] += (features[token, template] == ABSENT) * len(weights)
            row = features[min(token + 6, len(features) - 1), template] * weights.shape[1]
            prefetch(weights, row)  # a model that has been idle is no longer in the cache
            prefetch(weights, row + weights.shape[1] - 1)
        sum_weights(weights, features, token, scores, token)
