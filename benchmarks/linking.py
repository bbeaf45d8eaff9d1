"""From mentions to a database: matching, name variants, reference tables, dates and coreference."""

from pathlib import Path

from benchmarks import coreference, dates, matching, reference_tables


def run(data: Path, quick: bool) -> dict[str, float]:
    parts = matching, reference_tables, dates, coreference
    return {name: figure for part in parts for name, figure in part.figures(data, quick).items()}
