"""What is known so far about each thing that a document mentions, and which of them a mention could mean."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from extraction.linking.coreference import words
from extraction.linking.coreference.phrases import Phrase
from extraction.linking.names import LONGEST, Name, acronyms
from extraction.text.noun_phrases import FUNCTION_WORDS

# These bound the work for one mention, however long the document is.
RECENT, LOOKED_BACK, PER_KEY, MOST_NAMES = 12, 60, 6, 6
_STEM = 4  # letters by which names are looked up


@dataclass(slots=True, eq=False)
class Entity:
    last: Phrase
    chain: int | None = None  # the person's, if it is one
    is_alone: bool = False  # a name that a person has set apart, which still keeps pronouns from going further back
    size: int = 0
    label: str = ""
    kind: str = ""
    gender: str = ""
    number: str = ""
    is_topic: bool = False
    is_first: bool = False  # of its kind in the document, which is often about it
    has_spoken: bool = False
    subject_in: int | None = None  # the last sentence that had it as a subject
    names: list[Name] = field(default_factory=list)
    forms: set[str] = field(default_factory=set)
    spellings: set[str] = field(default_factory=set)
    heads: set[str] = field(default_factory=set)
    modifiers: set[str] = field(default_factory=set)
    turns: dict[str, int] = field(default_factory=dict)  # the last in which it spoke, and was spoken to

    def describe(self, phrase: Phrase) -> None:
        """Takes in what holds wherever the phrase stands."""
        self.label, self.kind = self.label or phrase.label, self.kind or phrase.sense.kind
        self.gender, self.number = self.gender or phrase.sense.gender, self.number or phrase.sense.number
        self.forms.add("narrator" if phrase.form == "I" and phrase.turn is None else phrase.form)
        self.spellings.add(phrase.spelling)
        if not phrase.is_pronoun:
            self.heads.add(phrase.head)
            self.modifiers |= phrase.modifiers
        if phrase.name and phrase.name not in self.names and len(self.names) < MOST_NAMES:
            self.names.append(phrase.name)
        if phrase.name and self.kind in ("PER", "ORG", "LOC"):
            nouns = (word for word in (phrase.before, *phrase.name.words) if word in words.NOUNS)
            self.heads.update(noun for noun in nouns if words.NOUNS[noun].kind == self.kind)

    def admits(self, phrase: Phrase) -> bool:
        """Whether it is worth weighing."""
        if self.is_alone and phrase.name:
            return False
        if self.label and phrase.label:
            return self.label == phrase.label
        kind, gender, number = phrase.sense
        if phrase.form == "it" and self.kind == "PER":
            return False
        return phrase.spelling in self.spellings or not (
            _differ(kind == "PER" if kind else None, self.kind == "PER" if self.kind else None)
            or _differ(gender or None, self.gender or None)
            or (phrase.is_pronoun and self.kind != "ORG" and _differ(number or None, self.number or None))
        )


class Memory:
    """The entities of one document, while it is read."""

    def __init__(self) -> None:
        self.entity_of: dict[Phrase, Entity] = {}
        self._by_key = defaultdict[str, OrderedDict[Entity, None]](OrderedDict)  # the latest last; "" has them all
        self._kinds: set[str] = set()

    def add(self, phrase: Phrase, entity: Entity) -> None:
        entity.describe(phrase)
        if not (phrase.tie and phrase.tie[1] is entity.last):  # a gloss does not take its subject's place
            entity.last = phrase
        entity.size += 1
        entity.is_topic |= phrase.is_topic
        entity.has_spoken |= phrase.verb in words.SPEECH_VERBS
        if phrase.role == "subject" and entity.last is phrase:
            entity.subject_in = phrase.sentence
        if phrase.turn is not None and phrase.part != "third":
            entity.turns[phrase.part] = phrase.turn
        if phrase.name and (kind := phrase.label or entity.kind) not in self._kinds:
            entity.is_first = True
            self._kinds.add(kind)
        self.entity_of[phrase] = entity
        for key in "", *_keys(phrase):
            self._by_key[key][entity] = None
            self._by_key[key].move_to_end(entity)

    def candidates(self, phrase: Phrase) -> list[Entity]:
        """The recent ones first, and then those that share a word with it or have lately spoken."""
        recent = (entity for entity in self._latest("", LOOKED_BACK) if entity.admits(phrase))
        alike = (entity for key in _keys(phrase) for entity in self._latest(key, PER_KEY) if entity.admits(phrase))
        return list(dict.fromkeys([*islice(recent, RECENT), *alike]))

    def _latest(self, key: str, count: int) -> Iterator[Entity]:
        return islice(reversed(self._by_key.get(key, {})), count)


def _differ(a: object, b: object) -> bool:
    return a is not None and b is not None and a != b


def _keys(phrase: Phrase) -> list[str]:
    keys = [phrase.spelling, phrase.head]
    if phrase.form in ("I", "you") or phrase.part in ("speaks", "hears"):
        keys.append("<narrator>" if phrase.turn is None else "<talker>")
    if name := phrase.name:
        stems = (word[:_STEM] for word in name.core[:LONGEST] if word not in FUNCTION_WORDS)
        keys += ["".join(name.core), *sorted(acronyms(name)), *stems, *sorted(name.titles)]
    return [key for key in dict.fromkeys(keys) if key]
