"""Turn a file into blocks of text. Nothing here touches the database."""

from research.core.errors import InputError, RefusedError
from research.core.tables import MEGABYTE, decoded
from research.documents.reading.blocks import Block
from research.documents.reading.text import read_text

MAX_BYTES, MAX_PAGES, MAX_CHARACTERS = 40 * MEGABYTE, 2000, 8_000_000
_HTML_TAGS = ("<html", "<!doctype html", "<body", "<p>", "<p ", "<div", "<table", "<h1", "<h2")
_FORMATS = "The desk reads PDF, HTML and plain text. Save the file as one of those."


def read_file(content: bytes) -> list[Block]:
    """The format is told from the content, whatever the file is called."""
    if len(content) > MAX_BYTES:
        raise RefusedError(f"A document is at most {MAX_BYTES // MEGABYTE} MB. Split the file, or save it as text.")
    blocks = _blocks(content)
    if not blocks:
        raise InputError("The file has no text.")
    _check_size(blocks[-1].page, sum(len(block.text) for block in blocks))
    return blocks


def _blocks(content: bytes) -> list[Block]:
    if b"%PDF-" in content[:1024]:
        from research.documents.reading.pdf import pdf_text

        text = pdf_text(content, MAX_PAGES, MAX_CHARACTERS)
    else:
        text = _decoded(content)
        opening = text[:20_000].lstrip("\ufeff \t\r\n").lower()
        if opening.startswith("<") and any(tag in opening for tag in _HTML_TAGS):
            from research.documents.reading.html import read_html

            return read_html(text)
    _check_size(text.rstrip().count("\f") + 1, len(" ".join(text.split())))
    return read_text(text)


def _decoded(content: bytes) -> str:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")):
        raise InputError(_FORMATS)
    try:
        return decoded(content)
    except InputError:
        raise InputError(_FORMATS) from None


def _check_size(pages: int, characters: int) -> None:
    if pages > MAX_PAGES or characters > MAX_CHARACTERS:
        raise RefusedError(f"A document has at most {MAX_PAGES:,} pages and {MAX_CHARACTERS:,} characters. Split it.")
