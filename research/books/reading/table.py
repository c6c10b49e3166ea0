"""One table of a file: its columns' meanings, and its numbers and dates as the table itself proves them."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property

from research.books.holdings import MAX_AMOUNT
from research.books.reading.choices import Choices, Meaning
from research.books.reading.currencies import currency_of
from research.books.reading.headings import CHOSEN, INFERRED, Heading
from research.core import cells
from research.core.cells import AmbiguousError, DateOrder, Mark, close_to, is_absent
from research.core.errors import InputError
from research.core.tables import Row, Sheet

SAMPLE = 200


@dataclass(eq=False)
class HoldingsTable:
    sheet: Sheet
    choices: Choices
    header: Row  # With no cells, if the file has no header.
    rows: list[Row] = field(default_factory=list)
    section: str = ""  # Of a statement whose every row begins with one.
    title: str = ""  # The line of words just above the header.
    headings: dict[int, Heading] = field(default_factory=dict)
    columns: dict[Meaning, int] = field(default_factory=dict)
    proved: set[Meaning] = field(default_factory=set)  # By the table's arithmetic.
    units: dict[int, int] = field(default_factory=dict)  # The column that gives an amount's currency.
    notices: list[str] = field(default_factory=list)
    _marks: dict[int, Mark | None] = field(default_factory=dict)

    @cached_property
    def width(self) -> int:
        return min(200, len(self.header.cells) or max((len(row.cells) for row in self.rows), default=0))

    def assign(self, column: int, meaning: Meaning | None, rank: int = INFERRED) -> None:
        self.headings[column] = self.headings[column]._replace(meaning=meaning, rank=rank)
        self.columns = {each.meaning: at for at, each in reversed(self._ranked()) if each.meaning}

    def every(self, *meanings: Meaning | None) -> list[int]:
        return [column for column, heading in self._ranked() if heading.meaning in meanings]

    def _ranked(self) -> list[tuple[int, Heading]]:
        """The better heading first, then one in the row's own currency, then the one further left."""
        return sorted(self.headings.items(), key=lambda each: (each[1].rank, bool(each[1].currency), each[0]))

    def has(self, *meanings: Meaning) -> bool:
        return any(meaning in self.columns for meaning in meanings)

    def is_chosen(self, *meanings: Meaning) -> bool:
        return any(self.has(each) and self.headings[self.columns[each]].rank == CHOSEN for each in meanings)

    def heading(self, meaning: Meaning) -> str:
        return self.header[self.columns.get(meaning)]

    def place(self, row: Row) -> str:
        return f"line {row.line} of “{self.sheet.name}”" if self.sheet.name else f"line {row.line}"

    def sample(self, column: int | None) -> list[str]:
        """The column's first cells, without the titles and notices among them."""
        filled = [row for row in self.rows[:SAMPLE] if not is_absent(row[column])]
        return [row[column] for row in [row for row in filled if sum(map(bool, row.cells)) > 1] or filled]

    def is_numeric(self, column: int) -> bool:
        sample = self.sample(column)
        return sum(map(cells.is_number, sample)) * 2 > len(sample)

    def unnamed_figures(self) -> list[int]:
        return [column for column in self.every(None) if self.is_numeric(column)]

    def cell(self, row: Row, meaning: Meaning) -> str:
        text = row[self.columns.get(meaning)]
        return "" if is_absent(text) and (meaning, text) != (Meaning.SYMBOL, "NA") else text

    def number(self, row: Row, column: int | None) -> Decimal | None:
        if column is None:
            return None
        text = row[column]
        if column not in self._marks:
            self._marks[column] = cells.decimal_mark({each[column]: None for each in self.rows})
        try:
            number = cells.read_number(text, self.choices.decimal_mark or self._marks[column] or self._mark)
        except AmbiguousError as error:
            if self.sheet.separator not in (",", " ") and not {"$", "£", "円"} & set(cells.unit_of(text)):
                raise AmbiguousError(f"On {self.place(row)}, {error} Say which is the decimal mark.") from None
            number = cells.read_number(text, ".")
            if "," in text and not any("thousands" in notice for notice in self.notices):
                self.notices.append(f"The comma in “{text}” is read as a thousands separator.")
        if number is not None and abs(number) >= MAX_AMOUNT:
            raise InputError(f"“{text[:40]}” is too large.")
        return number

    def figure(self, row: Row, column: int | None) -> Decimal | None:
        """A number that only checks others, so a bad one costs nothing. Of `+$5.00 (2.5%)` it is the amount."""
        if row[column].endswith(("%", "%)")) and not cells.is_number(row[column]) and column is not None:
            row = Row(row.line, [*row.cells[:column], row[column].rpartition(" ")[0]])
        try:
            return self.number(row, column)
        except InputError:
            return None

    def day(self, row: Row, meaning: Meaning) -> date | None:
        text = self.cell(row, meaning).partition(" as of ")[0]
        try:
            return cells.read_date(text, self.date_order) if text else None
        except AmbiguousError:
            raise AmbiguousError(
                f"On {self.place(row)}, “{text}” could have the day or the month first. Say which."
            ) from None

    def currency(self, row: Row, meaning: Meaning) -> str:
        """The currency written with an amount: in its cell, in its heading, or in a column of its own."""
        if (column := self.columns.get(meaning)) is None:
            return ""
        own, beside = currency_of(cells.unit_of(row[column])), currency_of(row[self.units.get(column)])
        written = [own, self.headings[column].currency, beside]
        return next((each for each in written if len(each) == 3), max(written))

    @cached_property
    def date_order(self) -> DateOrder | None:
        dated = self.every(Meaning.AS_OF, Meaning.TRADED, Meaning.DATE)
        own = self.choices.date_order or cells.date_order({row[at] for row in self.rows for at in dated})
        return own or cells.date_order({cell for row in self.rows[:SAMPLE] for cell in row.cells})

    @cached_property
    def _mark(self) -> Mark | None:
        """The decimal mark that some cell proves, or else the one under which prices make the values."""
        sample, worded = self.rows[:SAMPLE], self.every(Meaning.SYMBOL, Meaning.COMMENT, Meaning.ACCOUNT)
        if proved := cells.decimal_mark(c for row in sample for at, c in enumerate(row.cells) if at not in worded):
            return proved
        point, comma = (sum(self._multiplies(row, mark) for row in sample) for mark in (".", ","))
        return None if point == comma else "." if point > comma else ","

    def _multiplies(self, row: Row, mark: Mark) -> bool:
        factors = (Meaning.QUANTITY, Meaning.PRICE, Meaning.VALUE)
        quantity, price, value = (cells.readings(self.cell(row, each)).get(mark) for each in factors)
        return bool(quantity and price and value and close_to(quantity * price, value))
