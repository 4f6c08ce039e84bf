"""One reader for every table that a GM brings: CSV, TSV or a workbook."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from journal.errors import Refused
from journal.files import text
from journal.text import counted, listed, slug

_HEADER_WITHIN = 50
_MOST_FAULTS = 100
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
Rows = Iterator[tuple[int, Sequence[object]]]


class Table(NamedTuple):
    """`headings` maps each column's key to its heading as written. Rows come with their line."""

    headings: dict[str, str]
    rows: Iterator[tuple[int, dict[str, str]]]


def read_table(path: text.FilePath, needs: Sequence[str], ours: Mapping[str, str]) -> Table:
    """The rows below the headings, which include all of `needs`. `ours` maps headings to keys."""
    data, known = text.read_bytes(path), {*needs, *ours.values()}
    for least in (2, 1):  # a title may be the very word that a column is headed with
        for rows in _sheets(data, path) if data.startswith(b"PK\3\4") else _dialects(data, path):
            for line, written in _first_rows(rows):
                keys = [ours.get(key := slug(word).replace("-", "_"), key) for word in written]
                if set(needs) <= set(keys) and sum(map(bool, keys)) >= least:
                    if twice := sorted(key for key in known if keys.count(key) > 1):
                        raise Refused(
                            f"{path}, line {line}: more than one column is {listed(twice)}.",
                            "Rename or remove one of them.",
                        )
                    headings = {key: word for key, word in zip(keys, written, strict=True) if key}
                    return Table(headings, _records(rows, keys))
    raise Refused(
        f"{path} has no row of headings with {listed(needs)}.",
        f"Put one within its first {_HEADER_WITHIN} lines, in a CSV, TSV or xlsx file.",
    )


def _first_rows(rows: Rows) -> Iterator[tuple[int, list[str]]]:
    with suppress(Refused):  # under the wrong separator, quotes fall in the wrong places
        for line, cells in islice(rows, _HEADER_WITHIN):
            yield line, [_cell(cell) for cell in cells[:1000]]


def whole_number(cell: str) -> int | None:
    """Reads `8`, `+1`, `8.0` and any kind of minus sign.

    `1,000` could be one or a thousand, so it is neither.
    """
    found = re.fullmatch(r"([+\-−–]?) ?([0-9]{1,9})(?:[.,]00?)?", cell)
    return int(found[2]) * (-1 if found[1] not in "+" else 1) if found else None


def refuse_faults(path: text.FilePath, faults: list[str], hint: str) -> None:
    if faults:
        more = [f"... and {len(faults) - _MOST_FAULTS:,} more"] * (len(faults) > _MOST_FAULTS)
        shown = faults[:_MOST_FAULTS] + more
        raise Refused(f"{path} has {counted(len(faults), 'fault')}.", hint, shown)


def write_rows(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """CSV lines in which no text can pass for a formula."""
    for row in rows:
        line = io.StringIO()
        guarded = (f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)
        csv.writer(line).writerow(guarded)
        yield line.getvalue()


def _cell(value: object) -> str:
    cell = "" if value is None else str(value).strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _records(rows: Rows, keys: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    last = len(keys) - 1
    for line, cells in rows:
        if isinstance(cells, list) and any(cells[last + 1 :]):
            # A line of text with too many cells had a separator in its last, as in `1,000`.
            cells = [*cells[:last], ",".join(filter(None, cells[last:]))]
        record = {key: cell for key, raw in zip(keys, cells, strict=False) if (cell := _cell(raw))}
        record.pop("", None)
        if record and not "".join(record.values()).startswith("```"):  # the end of a paste
            yield line, record


def _dialects(data: bytes, path: text.FilePath) -> Iterator[Rows]:
    content = text.as_text(data, path)
    return (_lines(content, separator, path) for separator in ",;\t|")


def _lines(content: str, separator: str, path: text.FilePath) -> Rows:
    lines = (found[0] for found in re.finditer(r".*\n|.+", content))
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refused(
            f"{path}, line {line}: {error}.", "Look for a stray quotation mark."
        ) from None


def _sheets(data: bytes, path: text.FilePath) -> Iterator[Rows]:
    import warnings
    from zipfile import ZipFile

    from openpyxl import load_workbook

    def guarded(rows: Iterable[Sequence[object]]) -> Rows:
        try:
            yield from enumerate(islice(rows, 2**20), 1)
        except Exception:  # openpyxl lets each of its parsers' own errors through
            raise unreadable from None

    unreadable = Refused(f"{path} is not a workbook that can be read.", "Save it as xlsx or CSV.")
    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > text.LARGEST:
            raise text.too_large(path, text.LARGEST)
        with warnings.catch_warnings(action="ignore"):
            sheets = load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
    except Refused:
        raise
    except Exception:
        raise unreadable from None
    for sheet in sheets:
        sheet.reset_dimensions()
        yield guarded(sheet.iter_rows(values_only=True))
