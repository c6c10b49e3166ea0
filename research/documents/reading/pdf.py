"""A PDF's text, with a form feed between its pages."""

from threading import Lock

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from research.core.errors import InputError, RefusedError

_ONE_AT_A_TIME = Lock()  # PDFium is not safe across threads.
_FEWEST_LETTERS = 20  # A scanner may stamp a page with its number or its own name.
_SOFT_HYPHENS = dict.fromkeys((0x02, 0xFFFE))  # PDFium's marks for a word that was broken over two lines.


def pdf_text(content: bytes, most_pages: int, most_characters: int) -> str:
    try:
        with _ONE_AT_A_TIME, pypdfium2.PdfDocument(content) as pdf:
            if len(pdf) > most_pages:
                raise RefusedError(f"A document has at most {most_pages:,} pages, and this has {len(pdf):,}. Split it.")
            pages, scanned = _pages(pdf, most_characters)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise RefusedError("The PDF is locked with a password. Save a copy without one, and add that.") from None
        raise InputError("The PDF is damaged and cannot be opened. Download or save it again.") from None
    if scanned > len(pages) / 2 or not "".join(pages).strip():
        raise RefusedError(
            "The PDF is scanned: its pages are pictures, with no text to search. Run it through OCR first."
        )
    return "\f".join(pages)


def _pages(pdf: pypdfium2.PdfDocument, most_characters: int) -> tuple[list[str], int]:
    """Each page's text, and how many pages are only a picture."""
    pages: list[str] = []
    scanned = characters = 0
    for page in pdf:
        text = page.get_textpage().get_text_range().translate(_SOFT_HYPHENS).replace("\f", " ")
        if sum(map(str.isalpha, text[:2000])) < _FEWEST_LETTERS:
            scanned += any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        page.close()
        pages.append(text)
        if (characters := characters + len(text)) > most_characters:
            raise RefusedError(f"A document has at most {most_characters:,} characters. Split it.")
    return pages, scanned
