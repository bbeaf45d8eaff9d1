"""Chains, corrected values and links, in the native format."""

from typing import Any

from extraction.document import Meanings, check_characters, check_offsets
from extraction.errors import InputError
from extraction.formats.json_values import Json, get, objects
from extraction.linking.referents import LONGEST_NAME, Referent, row_of
from extraction.linking.values.value import checked


def to_json(meanings: Meanings) -> Json:
    names = "start", "end", "kind", "value", "unit"
    links = (
        {"start": start, "end": end, "name": spelling} | dict(zip(("table", "id"), row_of(key) or (), strict=False))
        for start, end, key, spelling in meanings.links
    )
    values = (dict(zip(names, own, strict=True)) for own in meanings.values)
    return {"chains": meanings.chains, "values": list(values), "links": list(links)}


def from_json(value: Json, text: str) -> Meanings:
    if not all(isinstance(own, list) and own for own in get(value, "chains", list, [])):
        raise InputError('each of "chains" must be a list of [start, end]')
    chains = tuple(tuple(_stretch(own, text) for own in chain) for chain in get(value, "chains", list, []))
    values = tuple((*_place(own, text), *_value(own)) for own in objects(value, "values"))
    links = tuple((*_place(own, text), *_referent(own)[:2]) for own in objects(value, "links"))
    for stretches in (
        [own for chain in chains for own in chain],
        [own[:2] for own in values],
        [own[:2] for own in links],
    ):
        if len(set(stretches)) < len(stretches):
            raise InputError('"meanings" has a stretch of the text in two chains, values or links')
    return Meanings(chains, values, links)


def _stretch(offsets: Any, text: str) -> tuple[int, int]:
    if not (isinstance(offsets, list) and [*map(type, offsets)] == [int, int]):
        raise InputError("a chain's mention must be [start, end]")
    check_offsets(offsets[0], offsets[1], text)
    return offsets[0], offsets[1]


def _place(value: Json, text: str) -> tuple[int, int]:
    return _stretch([get(value, "start", int), get(value, "end", int)], text)


def _value(value: Json) -> tuple[str, str, str]:
    kind, written = get(value, "kind", str, ""), f"{get(value, 'value', str, '')} {get(value, 'unit', str, '')}"
    return (kind, *checked(kind, written)) if kind else ("", "", "")


def _referent(value: Json) -> Referent:
    name, table, id = (check_characters(get(value, own, str, "")) for own in ("name", "table", "id"))
    referent = Referent.of_row(table, id, name) if table else Referent.of_name(name)
    if not referent.key or max(map(len, (name, table, id))) > LONGEST_NAME:
        raise InputError(f"a link needs a name, of {LONGEST_NAME} characters at most")
    return referent
