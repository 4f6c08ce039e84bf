"""Small xlsx files."""

import io

from openpyxl import Workbook


def workbook(*sheets, active=0, hide=None, merge=(), formats=None):
    """Each sheet is a list of rows. `merge` and `formats` apply to the first."""
    book, data = Workbook(), io.BytesIO()
    book.remove(book.active)
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet()
        sheet.sheet_state = "hidden" if index == hide else "visible"
        for row in rows:
            sheet.append(row)
    for cells in merge:
        book.worksheets[0].merge_cells(cells)
    for cell, number_format in (formats or {}).items():
        book.worksheets[0][cell].number_format = number_format
    book.active = active
    book.save(data)
    return data.getvalue()
