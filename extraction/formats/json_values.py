"""The records of a JSON file, whether it has one to a line, an array of them, or pretty-printed ones."""

import json
import math
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TextIO

from extraction.document import MAX_ID_LENGTH, Document, check_characters
from extraction.errors import InputError
from extraction.formats.records import MAX_RECORD_LENGTH, Reading, Record, check_record_length, record

MAX_NESTING = 32

Json = dict[str, Any]

_DECODER, _ENCODER = json.JSONDecoder(), json.JSONEncoder(ensure_ascii=False, check_circular=False)
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_ARRAY_OPENS = re.compile(
    r'\s*(\{\s*"(?:data|documents|examples|items|records|results|rows|tasks)"\s*:\s*)?\[(?=\s*[{"\]])'
)
_TYPE_NAMES = {str: "a string", int: "a whole number", list: "a list", dict: "an object", bool: "true or false"}


def objects_in(reading: Reading) -> Iterator[tuple[int, Json | InputError]]:
    head = reading.head()
    if array := _ARRAY_OPENS.match(head):
        values = _streamed(reading, skip=array.end(), closing="]}" if array[1] else "]")
    elif re.match(r'\s*\{\s*\n\s*"|\s*\{[^\n]*[,\[{][ \t]*\r?\n[ \t]+\S', head):
        values = _streamed(reading, skip=0, closing="")
    else:
        values = ((number, _parsed(line)) for number, line in reading.lines() if not line.isspace())
    for line, value in values:
        if array and isinstance(value, str):
            value = {"text": value}
        is_usable = isinstance(value, dict | InputError)
        yield line, value if is_usable else InputError('it must be a JSON object, such as {"text": "..."}')


def sample_of(reading: Reading) -> list[Json]:
    return [value for _, value in islice(objects_in(reading), 50) if isinstance(value, dict)]


def records_in(reading: Reading, parse: Callable[[Json], Document]) -> Iterator[Record]:
    for line, value in objects_in(reading):
        yield (line, value) if isinstance(value, InputError) else record(line, parse, value)


def as_line(value: Any) -> str:
    return _ENCODER.encode(value) + "\n"


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except (RecursionError, ValueError) as error:
        return _explained(error, line)


def _explained(error: Exception, source: str) -> InputError:
    try:
        check_characters(source[:1000])
    except InputError as cause:
        return cause
    if isinstance(error, json.JSONDecodeError):
        return InputError(f"it is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}")
    return InputError("it is nested too deeply, or holds a number too long to read")


def _streamed(reading: Reading, skip: int, closing: str) -> Iterator[tuple[int, Any]]:
    """Values that follow each other. Past a syntax error there is no telling where the next one starts."""
    with reading.open() as stream:
        line, buffer, position = 1 + stream.read(skip).count("\n"), "", 0
        while True:
            start = _BETWEEN_VALUES.match(buffer, position).end()  # type: ignore[union-attr]
            line, position = line + buffer.count("\n", position, start), start
            if closing and buffer.startswith("]", start):
                rest = "".join((buffer[start:] + stream.read(10_000)).split())
                if closing == "]}" and rest.startswith("],") and rest.endswith("}") and "[{" not in rest:
                    reading.notes["files whose keys beside the list of records were passed over"] += 1
                elif rest != closing:
                    yield line, InputError("more follows the list of records, and was not read")
                return
            try:
                value, position = _DECODER.raw_decode(buffer, start)
            except (RecursionError, ValueError) as error:
                if more := _more(stream, buffer, start, error):
                    buffer, position = check_record_length(buffer[start:]) + more, 0
                    continue
                if closing or start < len(buffer):
                    line += buffer.count("\n", start, getattr(error, "pos", start))
                    yield line, InputError(f"{_explained(error, buffer[start:])}; the rest of the file was not read")
                return
            yield line, value
            line += buffer.count("\n", start, position)


def _more(stream: TextIO, buffer: str, start: int, error: Exception) -> str:
    """The next stretch, if the error may only mean that the buffer ends inside a value."""
    is_cut = isinstance(error, json.JSONDecodeError) and (error.pos > len(buffer) - 16 or "Unterminated" in error.msg)
    return stream.read(min(max(1 << 18, len(buffer) - start), MAX_RECORD_LENGTH)) if is_cut else ""


def get(value: Json, key: str, kind: type, default: Any = None) -> Any:
    found = value.get(key)
    if type(found) is kind:
        return found
    if kind is int and type(found) is float and found.is_integer():  # as pandas and spreadsheets write them
        return int(found)
    if found is None and default is not None:
        return default
    raise InputError(f'"{key}" is missing' if found is None else f'"{key}" must be {_TYPE_NAMES[kind]}')


def objects(value: Json, key: str) -> list[Json]:
    items = get(value, key, list, [])
    if items and set(map(type, items)) != {dict}:
        raise InputError(f'"{key}" must be a list of objects')
    return items


def probability_of(value: object, key: str) -> float:
    if not isinstance(value, int | float) or isinstance(value, bool) or not 0 <= value <= 1:
        raise InputError(f'"{key}" must be a number from 0 to 1')
    return value


def id_of(value: object) -> str | None:
    if value is None or value == "":
        return None
    if type(value) is float and value.is_integer():
        value = int(value)
    if type(value) not in (str, int) or len(str(value)) > MAX_ID_LENGTH or not str(value).isprintable():
        check_characters(str(value))
        raise InputError(f'"id" must be a whole number, or one line of at most {MAX_ID_LENGTH} characters')
    return str(value)


def meta_of(value: Json, *used: str) -> Json:
    """The keys that the format has no use for, with those under "meta"."""
    others = {key: other for key, other in value.items() if key not in used}
    if isinstance(others.get("meta", 0), dict | None):
        inner = others.pop("meta") or {}
        others |= inner
    return storable(others)


def storable(value: Any, depth: int = 0) -> Any:
    """Free-form JSON as both databases can hold it. NaN, which pandas writes for an empty cell, becomes null."""
    if depth > MAX_NESTING:
        raise InputError(f"its metadata is nested more than {MAX_NESTING} deep")
    if isinstance(value, dict):
        return {check_characters(key): storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [storable(item, depth + 1) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return check_characters(value) if isinstance(value, str) else value
