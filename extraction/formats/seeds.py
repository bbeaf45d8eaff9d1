"""Seeds as people paste or save them: a table with a column for each role."""

from collections.abc import Sequence

from extraction.errors import InputError
from extraction.formats.records import Problem, Reading
from extraction.formats.tables import read_columns, tables_in


def read_seeds(reading: Reading, roles: Sequence[str]) -> tuple[list[tuple[str, ...]], list[Problem]]:
    """Without a header that names the roles, it must have just their columns, in their order."""
    try:
        return read_columns(reading, roles)
    except InputError as error:
        reading.notes.clear()
        numbers = [str(number + 1) for number in range(len(roles))]
        try:
            is_plain = next((table.header == numbers for table in tables_in(reading, numbers)), False)
        except InputError:
            is_plain = False
        if not is_plain:
            raise error from None
        return read_columns(reading, numbers)
