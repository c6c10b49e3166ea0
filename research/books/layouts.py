"""Remember what the user said about a layout, for the next file with the same headings."""

from contextlib import suppress

from research.books.models import Layout
from research.books.reading import read_holdings
from research.books.reading.choices import Choices
from research.books.reading.outline import outline
from research.core.cells import AmbiguousError
from research.core.errors import DeskError

_VERSION = 1
_MARKS = ("decimal_mark", "date_order")


def recall(content: bytes, given: Choices) -> Choices:
    """What is given comes first. A remembered mark only answers what the new file leaves open."""
    if not Layout.objects.exists() or not (layout := Layout.objects.filter(pk=_fingerprint(content, given)).first()):
        return given
    stored = Choices.model_validate(layout.choices)
    recalled = given.model_copy(update={"columns": given.columns or stored.columns})
    with suppress(DeskError):
        try:
            read_holdings(content, recalled)
        except AmbiguousError:
            return recalled.model_copy(update={each: getattr(given, each) or getattr(stored, each) for each in _MARKS})
    return recalled


def remember(content: bytes, choices: Choices) -> None:
    """Call once an import is confirmed. One that needed no answer forgets the old ones."""
    answers = choices.model_dump(mode="json", include={"columns", *_MARKS}, exclude_defaults=True)
    if answers and (fingerprint := _fingerprint(content, choices)):
        Layout.objects.update_or_create(pk=fingerprint, defaults={"choices": answers | {"version": _VERSION}})
    elif Layout.objects.exists():
        Layout.objects.filter(pk=_fingerprint(content, choices)).delete()


def _fingerprint(content: bytes, choices: Choices) -> str:
    return outline(content, Choices(sheet=choices.sheet)).fingerprint
