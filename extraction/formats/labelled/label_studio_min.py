"""Label Studio's JSON-MIN, which has a flat row for each annotation, put into the shape of its full JSON."""

from collections.abc import Iterator, Sequence

from extraction.formats.json_values import Json

_OWN_KEYS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")


def task_of(rows: Sequence[Json]) -> Json:
    """Nothing tells the task's data from the answers to it, except that answers can differ."""
    first, keys = rows[0], [key for row in rows for key in row if key not in _OWN_KEYS]
    answers = [
        key
        for key in dict.fromkeys(keys)
        if any(_is_regions(row.get(key)) or row.get(key) != first.get(key) for row in rows)
    ]
    annotations = [
        {
            "completed_by": row.get("annotator"),
            "result": [own for key in answers if key in row for own in _results(row[key])],
        }
        for row in rows
        if row.get("annotation_id") or any(map(_is_regions, row.values()))
    ]
    data = {key: value for key, value in first.items() if key not in (*_OWN_KEYS, *answers)}
    return {"id": first.get("id"), "data": data, "annotations": annotations}


def _is_regions(answer: object) -> bool:
    return (
        isinstance(answer, list) and bool(answer) and all(isinstance(own, dict) and "labels" in own for own in answer)
    )


def _results(answer: object) -> Iterator[Json]:
    match answer:
        case list() if _is_regions(answer):
            yield from ({"type": "labels", "value": value} for value in answer)
        case str(choice):
            yield {"type": "choices", "value": {"choices": [choice]}}
        case {"choices": _}:
            yield {"type": "choices", "value": answer}
        case _:
            yield {"type": "other"}
