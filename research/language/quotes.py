"""Find the words that a text puts in quotation marks."""

from collections.abc import Iterator

from research.language.tokens import words

_CLOSED_BY = {"“": "”", '"': '"', "「": "」"}
_LEAST_WORDS = 3  # Fewer are a term of art, or irony.


def quoted_spans(text: str) -> Iterator[tuple[int, int]]:
    position = 0
    while position < len(text):
        closing, position = _CLOSED_BY.get(text[position]), position + 1
        if closing and (end := _closing_mark(text, position, closing)) > 0:
            if len(words(text[position:end])) >= _LEAST_WORDS:
                yield position, end
            position = end + 1


def _closing_mark(text: str, start: int, closing: str) -> int:
    """A headline may hold a quotation of its own."""
    end = text.find(closing, start)
    while closing == "”" and end > 0 and text.count("“", start, end) > text.count("”", start, end):
        if (later := text.find(closing, end + 1)) < 0:
            break
        end = later
    return end
