"""Guidance for the whole company, from sentences and tables that say so plainly. Anything in doubt is left out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import groupby
from typing import Literal

from research.core.text import one_line
from research.documents.results.amounts import Range, ranges
from research.documents.results.card import DocumentPlace, Guidance
from research.documents.results.periods import named_in, quarter_in
from research.documents.results.release import Release, ReleaseSentence
from research.documents.results.tables import ADJUSTED, AHEAD, ReleaseRow, ReleaseTable, vocabulary
from research.language.tokens import words

Span = Literal["quarter", "year"]
_NAMES = {
    "revenue": ("revenue", "revenues", "sales"),
    "eps": ("eps", "per share", "per diluted share", "per common share", "per diluted common share"),
    "gross_margin": ("gross margin", "gross margins"),
    "operating_income": ("operating income", "income from operations", "operating profit"),
    "capex": ("capital expenditures", "capex", "capital spending"),
}
_CUES = AHEAD | set(
    "expect expects expecting anticipate anticipates anticipated forecasts forecasting projects projected projecting "
    "guiding guides sees targeting expectations".split()
)
_LOOKS_BACK = frozenset(
    "above below exceeded exceeding exceeds beat ahead surpassed versus was were delivered achieved reported had "
    "previously previous prior original actual actuals results ended".split()
)
# The only words that may stand around a metric's name. Any other may make it a part: "cloud revenue".
_AROUND = (
    _CUES
    | ADJUSTED
    | set(
        """a about also an and annual business approximately are around at attributable be between common
    company consolidated current currently diluted earnings ending first fiscal following for fourth full fy
    gaap in income is its loss midpoint net next now of on basis our per quarter quarterly raise raised
    raises raising range ranging reaffirm reaffirming reaffirms reiterates revised roughly second share
    shareholders stockholders that the third to total update updated updates updating we will with within
    would year dollars us lowers lowering narrows maintains provides sets january february march april may
    june july august september october november december""".split()
    )
)
_PARTS = frozenset(("segment", "division", "subsidiary"))
_TITLES = frozenset(("guidance", "outlook", "targets", "expects", "forecast"))
# As multiples of the revenue just reported.
_BOUNDS: dict[Span, tuple[Decimal, Decimal]] = {
    "quarter": (Decimal("0.4"), Decimal("2.2")),
    "year": (Decimal("2.4"), Decimal(9)),
}
_LONGEST_QUOTE = 420


class GuidanceReader:
    """`revenue`, `quarter` and `year` are those just reported. They tell what lies ahead, and what is plausible."""

    def __init__(self, revenue: Decimal, quarter: int | None, year: int | None, company: str) -> None:
        self.revenue, self.quarter, self.year = revenue, quarter, year
        self.around = _AROUND | set(words(company))

    def read(self, release: Release) -> list[Guidance]:
        found = defaultdict(list)
        said = (each for sentence in release.sentences for each in self._from_sentence(sentence))
        for each in (*said, *(each for table in release.tables for each in self._from_table(table))):
            found[each.metric, each.period].append(each)
        agreed = filter(None, map(_agreed, found.values()))
        return sorted(agreed, key=lambda each: (each.period != "quarter", each.metric != "revenue"))

    def _from_sentence(self, sentence: ReleaseSentence) -> Iterator[Guidance]:
        text, start = sentence.text, 0
        leads = [each for each in sentence.leads if each and not {"results", "reports"} & set(words(each))]
        opening = sentence.opening if sentence.opening != text and _CUES & set(words(sentence.opening)) else ""
        is_led = any(_CUES & set(words(each)) for each in leads)
        for found in ranges(text) if is_led or _CUES & sentence.words else ():
            before, clause = text[: found.first.start], text[start : found.first.start]
            start, typed = found.end, set(vocabulary(before))
            metric = self._metric(clause.rstrip(", ").replace(";", ",").rpartition(", ")[2])
            if not metric or not (is_led or typed & _CUES) or typed & _LOOKS_BACK:
                continue
            if typed & _PARTS or (found.low == found.high and "plus or minus" in text[found.end :]):
                continue
            after = text[found.end :].split(",")[0][:60]
            places = [clause, before, after if after.startswith((" for", " in the")) else ""]
            places += [opening, *reversed(leads)]
            basis = " ".join(
                [clause, after if "basis" in after else "", *(each for each in leads[-1:] if each.endswith(":"))]
            )
            yield from self._guidance(metric, found, places, basis, text, sentence.place)

    def _from_table(self, table: ReleaseTable) -> Iterator[Guidance]:
        ahead = [n for n, heading in enumerate(table.headings) if n and _CUES & set(words(heading))]
        titles = [table.headings[0], *reversed(table.above[-3:])]
        # A table of results may also follow a word on the outlook, but it has no ranges.
        cells = [" ".join(row.cells[1:]) for row in table.rows]
        is_ranged = any(each.low < each.high for text in cells for each in ranges(text)) or "High" in table.headings[-1]
        if table.statement or not (ahead or (is_ranged and _TITLES & set(words(" ".join(titles))))):
            return
        columns = [n for n in ahead or range(1, len(table.headings)) if not _LOOKS_BACK & set(words(table.headings[n]))]
        for heading, run in groupby(columns, lambda n: _without_ends(table.headings[n])):
            group = list(run)
            link = " to " if "high" in table.headings[group[-1]].lower() else " "
            for row in table.rows:
                text = link.join(dict.fromkeys(row.cells[n] for n in group if row.cells[n]))
                yield from self._from_row(table, row, text, [heading, row.caption, *titles])

    def _from_row(self, table: ReleaseTable, row: ReleaseRow, text: str, places: list[str]) -> Iterator[Guidance]:
        label, start = row.label.partition(" (in ")[0], 0
        metric = self._metric(label)
        is_of_a_part = not _CUES & set(words(row.caption)) and not self._metric(f"{row.caption} revenue")
        if not metric or (is_of_a_part and metric != "eps"):
            return
        for found in ranges(text, 1 if metric == "eps" else table.scale or 1):
            lead, start = text[start : found.first.start], found.end
            if set(vocabulary(lead)) <= self.around:
                quote = f"{', '.join(filter(None, [places[0], row.label]))}: {text}"
                yield from self._guidance(
                    metric, found, places, " ".join([lead, label, *places[:2]]), quote, table.place
                )

    def _metric(self, clause: str) -> str | None:
        """The metric that the clause ends on, if it is the whole company's."""
        typed = vocabulary(clause.replace("range from", "range"))
        text = f" {' '.join(typed)} "
        named = [metric for metric, names in _NAMES.items() if any(f" {name} " in text for name in names)]
        if len(named) != 1:
            return None
        own = {word for name in _NAMES[named[0]] for word in name.split()}
        strange = [
            n for n, word in enumerate(typed) if word not in self.around | own and not any(map(str.isdigit, word))
        ]
        # Whoever does the expecting comes before the verb, and may be called anything.
        verb = max((n for n, word in enumerate(typed) if word in _CUES and set(typed[n:]) & own), default=-1)
        return named[0] if not strange or (strange == [0] and verb > 0) else None

    def _guidance(
        self, metric: str, found: Range, places: list[str], basis: str, quote: str, place: DocumentPlace
    ) -> Iterator[Guidance]:
        """`places` may name the period, the nearest first."""
        typed, low, high = vocabulary(basis), found.low, found.high
        bases = [word for word in typed if word == "gaap" or word in ADJUSTED]
        if bases and bases[0] != "gaap":
            if metric != "eps":
                return
            metric = "adjusted_eps"
        if "loss" in typed and not {"income", "earnings"} & set(typed) and low > 0:
            low, high = -high, -low
        if found.first.is_percent != (metric == "gross_margin") or (metric.endswith("eps") and found.first.scale):
            return
        if metric in ("operating_income", "capex") and not self.revenue / 5000 < max(abs(low), abs(high)):
            return
        spans = self._spans(places)
        if metric == "revenue":
            spans = [
                each
                for each in spans
                if _BOUNDS[each][0] < low / self.revenue <= high / self.revenue < _BOUNDS[each][1]
            ]
        if len(spans) == 1:
            quote = one_line(quote, _LONGEST_QUOTE)
            yield Guidance(metric=metric, period=spans[0], low=low, high=high, quote=quote, place=place)

    def _spans(self, places: Iterable[str]) -> list[Span]:
        """Those that the nearest words allow: none where they name a period that is not the coming one."""
        for text in places:
            typed, quarter = set(words(text)), quarter_in(text)
            year = None if "ending" in typed else named_in(text).year  # A date's year may not be the fiscal one.
            if "half" in typed or (year and self.year and year != self.year + (self.quarter == 4)):
                return []
            is_year = bool(typed & {"full", "annual"}) or " and fiscal" in text.lower()
            if quarter or "quarter" in typed:
                is_next = not quarter or not self.quarter or quarter == self.quarter % 4 + 1
                return [span for span, fits in zip(_BOUNDS, (is_next, is_year), strict=True) if fits]
            if is_year or year or "year" in typed:
                return ["year"]
        return ["quarter", "year"]


def _without_ends(heading: str) -> str:
    return " ".join(word for word in heading.split() if word.lower() not in ("low", "high", "end"))


def _agreed(found: list[Guidance]) -> Guidance | None:
    """A headline gives the middle and the body the range. Two that differ are an old and a new one, or a misreading."""
    widest = max(found, key=lambda each: each.high - each.low)
    is_same = all(abs(each.middle - widest.middle) <= abs(widest.middle) / 250 for each in found)
    return widest if is_same else None
