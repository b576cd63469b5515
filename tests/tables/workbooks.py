"""The smallest xlsx and ods files that hold given cells, so that the tests need no writer."""

import zipfile
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def _cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return "" if value is None else f'<c r="{place}"><v>{value}</v></c>'


def sheet_xml(cells):
    """A place such as "C2:C9" is a merged cell."""
    rows = "".join(f"<row>{_cell(at.split(':')[0], value)}</row>" for at, value in cells.items())
    merges = "".join(f'<mergeCell ref="{at}"/>' for at in cells if ":" in at)
    return (
        f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData>'
        f"<mergeCells>{merges}</mergeCells></worksheet>"
    )


def cells_of(rows):
    return {
        f"{chr(65 + column)}{number}": value
        for number, row in enumerate(rows, 1)
        for column, value in enumerate(row)
    }


def write_workbook(path, sheets):
    """`sheets` maps each name to its cells, such as {"A1": 2}."""
    listing = "".join(
        f'<sheet name="{name}" sheetId="{i}" r:id="s{i}"/>' for i, name in enumerate(sheets, 1)
    )
    links = "".join(
        f'<Relationship Id="s{i}" Type="{RELATIONS}/worksheet" Target="worksheets/sheet{i}.xml"/>'
        for i in range(1, len(sheets) + 1)
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{PACKAGE}"><Relationship Id="w" '
            f'Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        )
        archive.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><sheets>{listing}</sheets></workbook>',
        )
        archive.writestr(
            "xl/_rels/workbook.xml.rels",
            f'<Relationships xmlns="{PACKAGE}">{links}</Relationships>',
        )
        for i, cells in enumerate(sheets.values(), 1):
            archive.writestr(f"xl/worksheets/sheet{i}.xml", sheet_xml(cells))
    return path


def _ods_cell(value):
    value, span = value if isinstance(value, tuple) else (value, 1)
    if value is None:
        return "<table:covered-table-cell/>"
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    return (
        f'<table:table-cell table:number-rows-spanned="{span}" office:value-type={kind}>'
        f"<text:p>{escape(str(value))}</text:p></table:table-cell>"
    )


def write_ods(path, rows, row_repeats=1):
    """A cell given as (value, n) is merged over n rows."""
    start = f'<table:table-row table:number-rows-repeated="{row_repeats}">'
    body = "".join(f"{start}{''.join(map(_ods_cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Plants">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path
