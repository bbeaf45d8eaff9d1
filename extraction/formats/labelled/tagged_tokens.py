"""JSON with "tokens" and their tags, as data sets for machine learning have it."""

from collections.abc import Iterator

from extraction.document import Document
from extraction.errors import InputError
from extraction.formats.json_values import Json, get, id_of, meta_of, objects, records_in
from extraction.formats.labelled import conll
from extraction.formats.labelled.markings import Markings
from extraction.formats.records import Reading, Record

TAG_KEYS = ("tags", "ner_tags", "labels", "ner")


def read(reading: Reading) -> Iterator[Record]:
    return records_in(reading, lambda value: _sentence(reading, value))


def _sentence(reading: Reading, value: Json) -> Document:
    """A relation's "head" and "tail" number the spans from the left."""
    key = next((key for key in TAG_KEYS if key in value), TAG_KEYS[0])
    words, tags = get(value, "tokens", list), get(value, key, list)
    if len(words) != len(tags) or not all(isinstance(word, str) and word for word in words):
        raise InputError(f'"tokens" must be words, as many as there are "{key}"')
    if not all(isinstance(tag, str) and conll.TAG.fullmatch(tag) for tag in tags):
        raise InputError(f'"{key}" must be names such as O and B-ORG; a number does not say what it stands for')
    tagged = conll.document_of([(words, tags)])
    marks = Markings(tagged.text, reading.notes)
    for number, span in enumerate(tagged.spans):
        marks.add_span(number, *span.place)
    for relation in objects(value, "relations"):
        marks.add_pair(relation.get("type", relation.get("label")), relation.get("head"), relation.get("tail"))
    meta = meta_of(value, "id", "tokens", "relations", key)
    return marks.document(id=id_of(value.get("id")), meta=meta, state="done")
