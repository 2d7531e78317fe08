"""Tables as teachers have them: TSV, CSV with commas or semicolons, or xlsx."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from runner import wording
from runner.course.problems import Problems
from runner.text import decode
from safe_call.limits import MIB

SUFFIXES = (".tsv", ".csv", ".xlsx")
LARGEST_TABLE = 32 * MIB
MOST_ROWS = 200_000

_MOST_COLUMNS = 200
_MOST_TITLE_ROWS = 20
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-+=@])')  # A German Excel starts a cell at each ";".
_CELL_WITH_TABS = re.compile(r'"((?:[^"]|"")*)"(?=[\t\n]|\Z)|([^\t\n]*)')

Columns = Mapping[str, Collection[str]]
"""Each column's name, with its other headings. Case, spaces and punctuation do not count."""


class Row(NamedTuple):
    """`cells` has a text for each wanted column that the table has. `place` is for messages."""

    place: str
    cells: Mapping[str, str]

    def get(self, column: str) -> str:
        return self.cells.get(column, "")


class _Unreadable(Exception):
    pass


def find(folder: Path, *patterns: str) -> list[Path]:
    """The tables in a folder whose name, without its ending, matches. Earlier patterns win."""
    paths = sorted(folder.iterdir())
    for pattern in patterns:
        named = [path for path in paths if re.fullmatch(pattern, path.stem, re.IGNORECASE)]
        for suffixes in (SUFFIXES, [".txt"]):  # Excel calls a table with tabs a text file.
            if found := [path for path in named if path.suffix.lower() in suffixes]:
                return found
    return []


def find_one(course: Path, names: Sequence[str], problems: Problems) -> Path | None:
    found = [path for name in names for path in find(course, name)]
    if not found:
        problems.add(f"{names[0]}.tsv", "the course has no such table, nor a .csv or .xlsx one.")
    elif len(found) > 1:
        others = ", ".join(path.name for path in found[1:])
        problems.add(found[0].name, f"there is also {others}. Keep only the one that counts.")
    return found[0] if found else None


def read(path: Path, columns: Columns, required: Collection[str], problems: Problems) -> list[Row]:
    """The rows below the headings, without the empty ones. `a|b` in `required` asks for either."""
    try:
        return _rows(path, columns, required, problems)
    except OSError as error:
        problems.add(path.name, f"it cannot be read: {error.strerror}.")
    except (_Unreadable, csv.Error) as error:
        problems.add(path.name, f"{error}.")
    return []


def number(cell: str) -> float | None:
    """With a decimal point or a decimal comma."""
    plain = re.fullmatch(r"[-+]?(\d{1,9}([.,]\d*)?|[.,]\d+)", cell)
    return float(cell.replace(",", ".")) if plain else None


def as_csv(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """For a spreadsheet, which needs a byte order mark and must take no cell for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_harmless, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _harmless(cell: str | float | None) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else wording.number(cell)
    return _FORMULA.sub(r"\1'", re.sub(r"[\t\n\r]", " ", cell))


def _rows(path: Path, columns: Columns, required: Collection[str], problems: Problems) -> list[Row]:
    known = {_plain(each): name for name, others in columns.items() for each in (name, *others)}
    for grid in _readings(path):
        for above, cells in zip(range(_MOST_TITLE_ROWS), grid, strict=False):
            headings = [known.get(_plain(cell), "") for cell in cells]
            if all(set(need.split("|")) & set(headings) for need in required):
                return list(_below(headings, grid, path.name, above + 1, problems))
    wanted = ", ".join(need.replace("|", " or ") for need in required)
    raise _Unreadable(f"no row has the headings that it needs: {wanted}")


def _below(
    headings: list[str], grid: Iterator[list[str]], file: str, top: int, problems: Problems
) -> Iterator[Row]:
    for name in sorted({name for name in headings if name and headings.count(name) > 1}):
        problems.add(f"{file}, row {top}", f"two columns mean '{name}'. Rename one of them.")
    empty = dict.fromkeys(filter(None, headings), "")
    for position, cells in enumerate(grid, top + 1):
        if position > MOST_ROWS and any(cells):
            raise _Unreadable(f"it has more than {MOST_ROWS} rows")
        place = f"{file}, row {position}"
        if any(cell.strip() for cell in cells[len(headings) :]):
            problems.add(place, "it has more cells than there are headings. Is a quote missing?")
        wanted = {name: cell.strip() for name, cell in zip(headings, cells, strict=False) if name}
        if any(wanted.values()):
            yield Row(place, empty | wanted)


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _readings(path: Path) -> Iterator[Iterator[list[str]]]:
    """Each way to cut the file into cells. The right one is that which has the headings."""
    if path.stat().st_size > LARGEST_TABLE:
        raise _Unreadable(f"it is larger than {LARGEST_TABLE // MIB} MB")
    data = path.read_bytes()
    if data.startswith(b"PK\x03\x04"):
        yield from _worksheets(data)
        return
    text = decode(data)
    if text is None or "\0" in text:
        raise _Unreadable("it is not a table. Save it as TSV, CSV or xlsx")
    yield _split_at_tabs(text)
    for separator in ";,":
        yield csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _split_at_tabs(text: str) -> Iterator[list[str]]:
    """Unlike `csv`, leave a cell as typed unless all of it is quoted: `"a", "b"` is code."""
    cells: list[str] = []
    position = 0
    while position <= len(text) and (cell := _CELL_WITH_TABS.match(text, position)):
        cells.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        if not text.startswith("\t", cell.end()):
            yield cells
            cells = []
        position = cell.end() + 1


def _worksheets(data: bytes) -> Iterator[Iterator[list[str]]]:
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles, which do not matter here.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            grids = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Exports state wrong ones.
                rows = sheet.iter_rows(max_row=MOST_ROWS + 1)
                grids.append([[_shown(cell) for cell in row[:_MOST_COLUMNS]] for row in rows])
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise _Unreadable("it is not a readable xlsx file. Save it as TSV, CSV or xlsx") from None
    return map(iter, grids)


def _shown(cell: object) -> str:
    """As the spreadsheet shows it: a format such as 000000 gives a number its leading zeros."""
    value, style = getattr(cell, "value", None), getattr(cell, "number_format", None) or ""
    if type(value) in (int, float) and value is not None and value == int(value):
        return str(int(value)).zfill(0 if style.strip("0") else len(style))
    return "" if value is None else str(value)
