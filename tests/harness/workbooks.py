"""Builds workbooks from raw XML, for the cases that no library writes."""

import zipfile
from pathlib import Path
from xml.sax.saxutils import quoteattr

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SHEET = "xl/worksheets/sheet1.xml"


def relationships(targets: dict[str, str]) -> str:
    items = "".join(f'<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{items}</Relationships>'
    )


def parts_of(
    rows: str, *, strings: str = "", formats: tuple[int | str, ...] = (), settings: str = ""
) -> dict[str, str]:
    """Returns a workbook's parts. Cell style n + 1 has `formats[n]`, a built-in format's number or a format code."""
    ids = [0] + [code if isinstance(code, int) else 200 + n for n, code in enumerate(formats)]
    codes = [(200 + n, code) for n, code in enumerate(formats) if isinstance(code, str)]
    custom = "".join(f'<numFmt numFmtId="{number}" formatCode={quoteattr(code)}/>' for number, code in codes)
    styles = "".join(f'<xf numFmtId="{number}"/>' for number in ids)
    targets = {"worksheet": "worksheets/sheet1.xml", "sharedStrings": "sharedStrings.xml", "styles": "styles.xml"}
    return {
        "_rels/.rels": relationships({"officeDocument": "xl/workbook.xml"}),
        "xl/_rels/workbook.xml.rels": relationships(targets),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">{settings}'
        '<sheets><sheet name="Data" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/styles.xml": f'<styleSheet xmlns="{MAIN}"><numFmts>{custom}</numFmts>'
        f'<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>{styles}</cellXfs>'
        '<dxfs><dxf><numFmt numFmtId="0" formatCode="yyyy"/></dxf></dxfs></styleSheet>',
        "xl/sharedStrings.xml": f'<sst xmlns="{MAIN}">{strings}</sst>',
        SHEET: f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>',
    }


def pack(path: Path, parts: dict[str, str], compression: int = zipfile.ZIP_DEFLATED) -> None:
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)


def text_cell(text: str, place: str = "") -> str:
    return f'<c {f"r={quoteattr(place)}" if place else ""} t="inlineStr"><is><t>{text}</t></is></c>'


def column_of(cells: list[str]) -> str:
    """Returns the XML of one row for each cell, under the header `v`."""
    return "".join(f"<row>{cell}</row>" for cell in [text_cell("v"), *cells])
