"""What speaks for or against a mention's meaning an entity. Each sign is a string, which a resolver gives a weight."""

from collections import Counter
from collections.abc import Iterator, Sequence

from extraction.linking.coreference import words
from extraction.linking.coreference.entities import Entity, Memory
from extraction.linking.coreference.phrases import Phrase
from extraction.linking.coreference.variants import RELATIONS, relation_of
from extraction.linking.names import Name

# Signs that begin so are about one word or label. They have no prior, so a few corrections may move
# them far. What a label's kind already tells, such as that people are "he", is never among them.
OF_WORDS, OF_LABELS = "word ", "label "
_BEYOND_LATIN = "\u0370"


def options(phrase: Phrase, entities: Sequence[Entity], memory: Memory) -> list[list[str]]:
    """The signs of its being something new, and then of its being each entity."""
    tied = memory.entity_of.get(phrase.tie[1]) if phrase.tie else None
    around = memory.entity_of.get(phrase.container) if phrase.container else None
    rows, passed = [list(_of_new(phrase))], Counter[str]()
    for entity in entities:
        row = [*_of_place(phrase, entity, passed[_sort(entity)]), *_of_speech(phrase, entity)]
        if phrase.name:
            row += _of_name(phrase, phrase.name, entity)
        else:
            row += _of_pronoun(phrase, entity) if phrase.is_pronoun else _of_nominal(phrase, entity)
        if phrase.tie and entity is tied:
            row += _of_tie(phrase, *phrase.tie, entity)
        if entity is around:
            row.append(f"inside: {'pronoun' if phrase.is_pronoun and phrase.start > entity.last.start else 'other'}")
        rows.append(row)
        passed[_sort(entity)] += 1
    return rows


def _sort(entity: Entity) -> str:
    return entity.kind or ("other" if entity.label else "unknown" if entity.names else "thing")


def _steps(count: int) -> int:
    """0, 1, 2 to 3, 4 to 7, and so on to a fifth step."""
    return min(abs(count).bit_length(), 5)


def _of_new(phrase: Phrase) -> Iterator[str]:
    form = phrase.form
    yield f"{form} new"
    yield f"{form} new as {phrase.role}"
    yield f"{form} new {phrase.sense.kind} {phrase.sense.number}"
    yield f"{form} new with words {min(len(phrase.modifiers), 3)}"
    if phrase.part:
        yield f"{form} new {phrase.part}"
    if phrase.is_restricted:
        yield f"{form} new restricted"
    if phrase.shape == "figure" and not phrase.sense.kind:
        yield "name new figure"
    if form == "it" and phrase.role != "owner" and phrase.after in ("is", "was", "seems", "appears", "'s", "’s"):
        yield "it new empty"
    yield f"{OF_WORDS}new {phrase.head}"
    yield f"{OF_WORDS}new {form} {phrase.spelling.partition(' ')[0]}"


def _of_place(phrase: Phrase, entity: Entity, rank: int) -> Iterator[str]:
    """How fresh it is in the reader's mind."""
    form, last = phrase.form, entity.last
    yield f"{form} sentences {_steps(phrase.sentence - last.sentence)}"
    yield f"{form} rank {_steps(rank)}"
    yield f"{form} size {_steps(entity.size - 1)}"
    if phrase.name:
        return
    yield f"{form} after {last.role}"
    yield f"{form} after form {last.form}"
    if entity.subject_in is not None and phrase.sentence - entity.subject_in < 2:
        yield f"{form} subject {_steps(phrase.sentence - entity.subject_in)}"
    if entity.is_first:
        yield f"{form} first"
    if phrase.sense.gender:
        yield f"{form} gender {'same' if entity.gender else 'unknown'}"
    if phrase.sense.number != entity.number and phrase.sense.number:
        yield f"{form} number {'differs' if entity.number else 'unknown'}"


def _of_speech(phrase: Phrase, entity: Entity) -> Iterator[str]:
    is_narrator = "narrator" in entity.forms
    if phrase.form in ("I", "you", "we"):
        where = "told" if phrase.turn is None else "quoted"
        yield f"{phrase.form} {where} {'narrator' if is_narrator else 'other'}"
        if phrase.form in entity.forms:
            yield f"{phrase.form} {where} again"
    elif is_narrator:
        yield f"narrator as {phrase.part or 'third'}"
    if phrase.turn is not None:
        for part, turn in entity.turns.items():
            if abs(phrase.turn - turn) < 4:
                yield f"{phrase.part} who {part} {abs(phrase.turn - turn)}"
    if phrase.form == "he" and (phrase.part == "third") != (entity.last.part in ("third", "hears")):
        yield "he across quotes"


def _of_pronoun(phrase: Phrase, entity: Entity) -> Iterator[str]:
    form, last = phrase.form, entity.last
    yield f"{form} for {_sort(entity)}"
    if form in entity.forms:
        yield f"{form} again"
    if entity.names:
        yield f"{form} named"
    if _sort(entity) == "other":
        yield f"{OF_LABELS}{form} {entity.label}"
    if last.sentence == phrase.sentence:
        role = "self" if phrase.spelling.endswith(("self", "selves")) else phrase.role
        yield f"{form} {role} {'near' if phrase.start - last.end < 25 else 'far'} {last.role}"
    if phrase.verb in words.SPEECH_VERBS and entity.has_spoken:
        yield f"{form} speaks again"
    if phrase.before in words.SPEECH_VERBS and entity.subject_in == phrase.sentence:
        yield f"{form} reported"
    yield f"{OF_WORDS}{form} {last.head}"


def _of_nominal(phrase: Phrase, entity: Entity) -> Iterator[str]:
    form, kind = phrase.form, phrase.sense.kind or "thing"
    if phrase.spelling in entity.spellings:
        yield f"{form} same words"
        yield f"same words {kind} {phrase.sense.number}"
    elif phrase.head in entity.heads:
        yield f"{form} same head"
        yield f"same head {'within' if phrase.modifiers <= entity.modifiers else 'beyond'} its words"
    elif phrase.head in words.FIRMS and entity.kind == "ORG" and entity.heads.isdisjoint(words.INSTITUTIONS):
        yield f"{form} {'company' if phrase.head in ('company', 'firm', 'corporation') else 'trade'}"
        if any(name.is_company for name in entity.names):
            yield f"{form} incorporated"
    else:
        yield f"{form} other head"
        yield f"{kind} noun for {_sort(entity)}"
        yield f"{OF_WORDS}{phrase.head} after {entity.last.head}"
        if entity.label:
            yield f"{OF_LABELS}{form} {phrase.head} {entity.label}"
    if entity.names:
        yield f"{form} named"


def _of_name(phrase: Phrase, name: Name, entity: Entity) -> Iterator[str]:
    if not entity.names:
        yield f"name for nameless {_sort(entity)}"
        yield f"name for {'its head' if phrase.head in entity.heads else entity.last.form}"
        return
    kind = phrase.sense.kind or entity.kind or (phrase.shape if phrase.label else "unknown")
    if kind == "proper" and entity.last.shape == "figure":
        kind = "figure"
    relations = {other: relation_of(name, other) for other in entity.names}
    closest = min(relations, key=lambda other: RELATIONS.index(relations[other][0]))
    relation = relations[closest][0]
    yield f"name {relation}"
    yield f"name {relation} {kind}"
    if relation in ("last", "first", "within"):
        is_shortened = len(name.core) < len(closest.core)
        yield f"name {'shortened' if is_shortened else 'lengthened'} {kind}"
        if is_shortened and phrase.before == "the":
            yield "name shortened after the"
        if is_shortened and entity.is_topic:
            yield "name shortened topic"
    if phrase.spelling in entity.spellings:
        yield "name repeated"
    else:
        yield from sorted({f"name conflict {conflict}" for _, conflict in relations.values() if conflict})
        if {phrase.sense.gender, entity.gender} == {"male", "female"}:
            yield "name conflict gender"
        if phrase.listed_from == entity.last.listed_from and relation not in ("acronym", "letters"):
            yield "name conflict listed"
        if relation != "same" and not phrase.tie and any(own == "overlap" for own, _ in relations.values()):
            yield "name sibling"
        if relation not in ("same", "unlike") and relations[entity.names[0]][0] == "unlike" and not phrase.tie:
            yield "name unlike the first"
        if _sort(entity) == "other" and relation != "unlike":
            yield f"{OF_LABELS}{relation} {phrase.label}"
        yield f"{OF_LABELS}names {' = '.join(sorted(' '.join(own.core) for own in (name, closest)))}"


def _of_tie(phrase: Phrase, tie: str, other: Phrase, entity: Entity) -> Iterator[str]:
    def sort(own: Phrase) -> str:
        return "name" if own.name else "pronoun" if own.is_pronoun else "noun"

    sign = f"{tie}: {sort(other)}, {sort(phrase)}"
    yield sign
    if other.role == "oblique":
        yield f"{tie} to oblique"
    has_verb = phrase.after in words.AUXILIARIES or phrase.after in words.SPEECH_VERBS
    if has_verb or phrase.role == "owner" or (phrase.form == "the" and phrase.role == "subject" and tie != "copula"):
        yield f"{tie} opens a clause"
    if other.shape == "figure" and not other.sense.kind:
        yield "tied to a figure"
    if phrase.form == "the" and phrase.sense.kind and _sort(entity) == "other":
        yield f"{tie} to another kind"
    if phrase.name and other.name:
        yield f"{tie} {phrase.sense.kind or phrase.shape}"
        if phrase.after in (")", ">", "]", "）"):
            yield f"{tie} closed"
        if phrase.name.is_capitals != other.name.is_capitals:
            yield f"{tie} in capitals"
        if phrase.after == ":":
            yield f"{tie} as a heading"
        if entity.is_topic and phrase.sentence == 0:
            yield f"{tie} of the topic"
        if (phrase.spelling[0] < _BEYOND_LATIN) != (other.spelling[0] < _BEYOND_LATIN):
            yield f"{tie} in another script"
