"""A mention, with what its own words and their neighbours say about it."""

import re
from dataclasses import dataclass
from itertools import takewhile

from extraction.document import Span
from extraction.linking.coreference import words
from extraction.linking.coreference.words import Sense
from extraction.linking.names import Name
from extraction.text.noun_phrases import FUNCTION_WORDS

_TOKEN = re.compile(r"['’]s\b|\w+(?:[-.&]\w+)*|[^\s.]|\.(?= *(?:\n|$))")
_NEIGHBOUR = re.compile(r"['’]s\b|\w+|\S")
_ASIDE = re.compile(r">|\s?[(<][^()<>]{1,60}[)>]")  # "Acme (ACM) said"
_POSSESSIVE = "'s", "’s"
_AFTER_HEAD = words.PREPOSITIONS | words.RELATIVES | {",", "(", ";", "-", "—"}
_REACH = 30  # characters in which a neighbouring word is looked for
LONGEST = 200  # characters of a mention that are read
NOMINALS = "the", "a", "owned", "bare"


@dataclass(slots=True, eq=False)
class Phrase:
    start: int
    end: int
    label: str
    sentence: int
    form: str  # "name", a pronoun's form, or one of NOMINALS
    spelling: str
    head: str
    modifiers: frozenset[str]
    sense: Sense
    name: Name | None
    role: str  # subject, owner, object or oblique
    before: str
    after: str
    verb: str  # the word after any aside, which is its verb if it is a subject
    is_restricted: bool = False  # "the bank of the river"
    shape: str = ""  # of a name: proper, term (in lower case) or figure
    # What follows from the other mentions.
    tie: tuple[str, "Phrase"] | None = None  # such as apposition
    is_topic: bool = False  # the document opens by defining it
    container: "Phrase | None" = None
    listed_from: int | None = None  # the start of the first name in a list such as "A, B and C"
    turn: int | None = None  # the quotation that it is in or reports
    part: str = ""  # in that quotation: speaks, hears or third

    @property
    def is_pronoun(self) -> bool:
        return self.name is None and self.form not in NOMINALS


def phrase_at(text: str, span: Span, kind: str, sentence: int, is_english: bool) -> Phrase:
    """In other languages every mention is taken for a name."""
    written = text[span.start : min(span.end, span.start + LONGEST)]
    tokens = _TOKEN.findall(written) or [written]
    lower = [token.lower() for token in tokens]
    earlier = [word for word in _NEIGHBOUR.findall(text, max(span.start - _REACH, 0), span.start) if word != "<"]
    before, after = "".join(earlier[-1:]).lower(), _word_after(text, span.end)
    aside = _ASIDE.match(text, span.end)
    verb = _word_after(text, aside.end()) if aside else after
    spelling, role = " ".join(lower), _role(lower[0] if len(lower) == 1 else "", before, verb)
    place, setting = (span.start, span.end, span.label, sentence), (role, before, after, verb)
    if is_english and spelling in words.PRONOUNS and not (len(written) > 1 and written.isupper()):
        form, sense = words.PRONOUNS[spelling]
        return Phrase(*place, form, spelling, spelling, frozenset(), sense, None, *setting)
    size = _through_head(lower)
    head, form = lower[size - 1], _form(tokens[:size], span.label) if is_english else "name"
    name = Name.of(written) if form == "name" else None
    sense = _sense_of_name(name, kind, bool(span.label)) if name else words.sense_of(head)
    if "and" in lower[:size] and not span.label:
        sense = Sense(sense.kind, number="many")
    modifiers = frozenset(lower).difference(FUNCTION_WORDS, [head])
    is_restricted = size < len(lower) or after == "of"
    sense = sense._replace(kind=kind or sense.kind)
    shape = _shape(written, name) if name else ""
    return Phrase(*place, form, spelling, head, modifiers, sense, name, *setting, is_restricted, shape)


def _word_after(text: str, end: int) -> str:
    word = _NEIGHBOUR.search(text, end, end + _REACH)
    return word[0].lower() if word else ""


def _shape(written: str, name: Name) -> str:
    if 3 * sum(map(str.isdigit, written)) > sum(map(str.isalpha, written)) and not name.is_capitals:
        return "figure"
    return "term" if written.islower() else "proper"


def _through_head(lower: list[str]) -> int:
    """How many words there are up to the one that the others describe."""
    size = 1 + sum(1 for _ in takewhile(lambda word: word not in _AFTER_HEAD, lower[1:]))
    for number, word in enumerate(lower[1 : size - 1], 1):
        if word in words.NOUNS and lower[number + 1].endswith(("ing", "ed")):
            return number + 1
    return size - (size > 1 and lower[size - 1] in _POSSESSIVE)


def _form(tokens: list[str], label: str) -> str:
    first, head = tokens[0].lower(), tokens[-1]
    if first in words.DEFINITE:
        form = "the"
    elif first in words.INDEFINITE:
        form = "a"
    elif first in words.POSSESSIVES or any(token in _POSSESSIVE for token in tokens):
        form = "owned"
    else:
        form = "bare"
    is_common = head.lower() in words.NOUNS
    if label:
        return form if form != "bare" and is_common and head.islower() and len(tokens) <= 3 else "name"
    return form if not head[0].isupper() or (is_common and len(tokens) <= 1 + (form != "bare")) else "name"


def _sense_of_name(name: Name, kind: str, is_labelled: bool) -> Sense:
    if not name.core or kind in ("ORG", "LOC"):
        return Sense()
    if name.is_company:
        return Sense("ORG")
    genders = [words.NOUNS[title].gender for title in sorted(name.titles)]
    if kind or not is_labelled:
        genders.append(words.GIVEN_NAMES.get(name.core[0], ""))
    if kind or name.titles or any(genders):
        return Sense("PER", next(filter(None, genders), ""), "one")
    return Sense() if is_labelled else Sense(words.NOUNS.get(name.core[-1], Sense()).kind)


def _role(word: str, before: str, after: str) -> str:
    """A guess from the neighbouring words."""
    if word in words.SUBJECTS:
        return "subject"
    is_object = word == "her" and (after in FUNCTION_WORDS or not after.isalpha())
    if after in _POSSESSIVE or (word in words.POSSESSIVES and not is_object):
        return "owner"
    if before in words.PREPOSITIONS:
        return "oblique"
    has_verb = after in words.AUXILIARIES or after in words.SPEECH_VERBS or after.endswith("ed")
    opens = not before.isalnum() or before in words.CLAUSE_OPENERS or before in words.SPEECH_VERBS
    return "subject" if has_verb or (opens and before not in (",", "(", "-", "and")) else "object"
