"""Builds a sheet from a file's spans and relations, checking each."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from extraction.document import (
    PAIR_ROLES,
    Document,
    Relation,
    Span,
    check_name,
    check_offsets,
    check_text,
    normalised,
)
from extraction.errors import InputError


@lru_cache(maxsize=4096)
def _names(label: str) -> tuple[str, str]:
    return check_name(label, "a span's label"), normalised(label)


class Markings:
    """Spans are added first. Relations name them, and each other, by the keys that the file uses."""

    def __init__(self, text: str, notes: Counter[str]) -> None:
        self.text, self.notes = check_text(text), notes
        self.spans: list[Span] = []
        self.suggestions: list[Span] = []
        self._numbers: dict[tuple[object, ...], int] = {}
        self._span_keys: dict[Hashable, int | None] = {}  # None for a suggestion
        self._relations: dict[Hashable, tuple[Relation, Mapping[str, Sequence[Hashable]]]] = {}

    def checked(self, start: int, end: int, label: object, *rest: Any) -> Span:
        check_offsets(start, end, self.text)
        return Span(start, end, _names(label if type(label) is str else "")[0], *rest)

    def add_span(self, key: Hashable, start: int, end: int, label: object, *rest: Any) -> None:
        """`rest` are the other fields of Span. Spans with one place and the same pieces become one."""
        check_offsets(start, end, self.text)
        name, identity = _names(label if type(label) is str else "")
        span = Span(start, end, name, *rest)
        if span.probability is not None:
            self.suggestions.append(span)
            self._span_keys.setdefault(key, None)
            return
        number = self._numbers.setdefault((start, end, identity, span.fragments), len(self.spans))
        self._span_keys.setdefault(key, number)
        if number == len(self.spans):
            self.spans.append(span)
        else:
            self.spans[number] = _pooled(self.spans[number], span)
            self.notes["repeated spans merged"] += 1

    def has(self, key: Hashable) -> bool:
        return key in self._span_keys

    def add_pair(
        self, label: object, head: Hashable, tail: Hashable, attributes: Mapping[str, Any] | None = None
    ) -> None:
        self.add_relation(object(), label, dict(zip(PAIR_ROLES, ([head], [tail]), strict=True)), attributes or {})

    def add_relation(
        self,
        key: Hashable,
        label: object,
        args: Mapping[str, Sequence[Hashable]],
        attributes: Mapping[str, Any],
        note: str = "",
        inner: Mapping[str, Sequence[Hashable]] | None = None,
    ) -> None:
        """`inner` has, beside each filler of a role, None or the key of the relation that it stands for."""
        name = check_name(label, "a relation's label")
        roles = {check_name(role, "a role"): keys for role, keys in args.items()}
        if len(roles) < 2 or len(set(map(normalised, roles))) < len(args):
            raise InputError(f"the relation {name} needs at least two roles, with different names")
        fillers = {role: tuple(self._filler(name, role, key) for key in keys) for role, keys in roles.items()}
        inner = {role.strip(): keys for role, keys in (inner or {}).items() if any(key is not None for key in keys)}
        if any(len(keys) != len(fillers.get(role, ())) for role, keys in inner.items()):
            raise InputError(f'"inner" of {name} needs one entry for each span of its role')
        fillers = {role: own if role in inner else tuple(dict.fromkeys(own)) for role, own in fillers.items()}
        self._relations[key] = Relation(name, fillers, attributes, note), inner

    def document(self, **fields: Any) -> Document:
        spans, suggestions = tuple(self.spans), tuple(self.suggestions)
        return Document(self.text, spans=spans, suggestions=suggestions, relations=self._linked(), **fields)

    def _filler(self, label: str, role: str, key: Hashable) -> int:
        if not isinstance(key, Hashable) or isinstance(key, bool) or key not in self._span_keys:
            raise InputError(f"the role {role!r} of {label} names {key!r}, which is no span's position or id")
        if (number := self._span_keys[key]) is None:
            raise InputError(f"the role {role!r} of {label} points at a suggestion, not at a person's span")
        return number

    def _linked(self) -> tuple[Relation, ...]:
        """Without repeats, and with each inner relation's position in place of its key."""
        if not self._relations:
            return ()
        kept: dict[str, tuple[int, Relation, Mapping[str, Sequence[Hashable]]]] = {}
        positions: dict[Hashable, int | None] = {None: None}
        for key, (relation, inner) in self._relations.items():
            identity = str((normalised(relation.label), sorted(relation.args.items()), *relation[2:], inner))
            self.notes["repeated relations merged"] += identity in kept
            positions[key] = kept.setdefault(identity, (len(kept), relation, inner))[0]
        try:
            return tuple(
                relation._replace(inner={role: tuple(positions[key] for key in keys) for role, keys in inner.items()})
                for _, relation, inner in kept.values()
            )
        except (KeyError, TypeError):
            raise InputError("a relation is filled by another one that is not there") from None


def _pooled(first: Span, second: Span) -> Span:
    attributes = dict(first.attributes)
    for name, value in second.attributes.items():
        if attributes.setdefault(name, value) != value:
            attributes[name] = [
                *(attributes[name] if isinstance(attributes[name], list) else [attributes[name]]),
                value,
            ]
    return first._replace(attributes=attributes, note="\n".join(dict.fromkeys(filter(None, [first.note, second.note]))))
