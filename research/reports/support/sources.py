"""A cited source, and whether it can bear out a statement: by its words, its company and its time."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

from research.core import words
from research.core.calendar import calendar_for
from research.core.citation import Citation
from research.core.clock import CHICAGO
from research.language.name_index import company_of
from research.language.names import Names
from research.language.periods import MONTHS, Frame
from research.language.reading import Part
from research.language.tokens import words as words_in
from research.reports.support.alignment import SourceText
from research.reports.support.quoted import find_words
from research.reports.support.senses import Sense, sense_of
from research.reports.support.terms import COMPANY, sentences_in

_EVENING_BEFORE = timedelta(hours=9)  # From the close. Asia's day starts then, too.
_ANNOUNCED_AHEAD = timedelta(days=10)
_OWN_VOICE = frozenset({"we", "our", "company"})


@dataclass(frozen=True)
class CitedSource:
    citation: Citation
    texts: tuple[str, ...]  # All of it that the writer was shown.
    names: Names
    is_uncited: bool = False  # The desk found it among many, so it must match more closely.

    @cached_property
    def text(self) -> SourceText:
        tags = tuple(self.citation.symbols)
        return SourceText([passage for text in self.texts for passage in sentences_in(text, self.names, tags)])

    def exact_words(self, quoted: str) -> str | None:
        """The source's own spelling of these words, if it has them in this order. An ellipsis may skip some."""
        return next(filter(None, (find_words(quoted, text) for text in self.texts)), None)

    def evidence(self, quotations: Iterable[str]) -> str:
        """As the reader is shown it. The desk's own records are nobody's words."""
        said = (f"“{text}”" if self.citation.key else text for text in quotations)
        return f"{self.citation.publisher or 'The source'}: {' '.join(said)}"

    def is_about(self, company: Sense) -> bool:
        tagged = [company_sense(symbol, self.names) for symbol in self.citation.symbols]
        if company in tagged or company in self.text.counts:
            return True
        # A company's own words do not name it. Unless they are known to be another's, they may be this one's.
        said = {word for passage in self.text.passages for clause in passage.clauses for word in clause.words}
        return not tagged and (bool(said & _OWN_VOICE) or COMPANY not in self.text.by_family or self.text.has_a_table)

    def misdated(self, periods: list[Part], passage: str, now: datetime, *, is_past: bool) -> str:
        """Why the source cannot be of the time that the sentence gives, if it cannot."""
        published = self.citation.published_at
        spans = [(part, span) for part in periods if (span := _span_of_time(part, now))]
        months = [part for part in periods if is_past and self._lacks_the_month(part)]
        spans = spans or [(part, _whole_days(part.value.start, part.value.end)) for part in months]
        if not published or not spans:
            return ""
        for part, (start, end) in spans:
            is_repeated = set(words_in(part.text)) <= set(words_in(passage))
            is_a_date = any(map(str.isdigit, part.text))
            if start <= published <= _still_news_until(end) or (is_repeated and (is_a_date or published > end)):
                return ""
            if not is_past and now - published < _ANNOUNCED_AHEAD and is_repeated and part.text.istitle():
                return ""
        return f"The source is of {words.when_known(published)}, which does not fit “{spans[0][0].text}”."

    def _lacks_the_month(self, part: Part) -> bool:
        """A month dates news only where the source itself does not speak of it."""
        named = [sense_of(word) for word in words_in(part.text) if word in MONTHS]
        is_a_month = part.value.frame is Frame.DAYS and bool(named) and not self.text.is_an_excerpt
        return is_a_month and not any(each in self.text.counts for each in named)


def company_sense(symbol: str, names: Names) -> Sense:
    """The same for all of a company's listings."""
    return Sense(COMPANY, company_of(names.own[symbol]) if symbol in names.own else symbol)


def _span_of_time(part: Part, now: datetime) -> tuple[datetime, datetime] | None:
    """When news of that time could first come out, and when the time ends. Only days and weeks date news."""
    period, today = part.value, now.astimezone(CHICAGO).date()
    if period.frame is Frame.LIVE and "after" in part.text.lower():
        return calendar_for().close_at(calendar_for().last_completed(now)), now
    first, last = (today, today) if period.frame is Frame.LIVE else (period.start, period.end)
    if not (first and last) or (period.frame not in (Frame.LIVE, Frame.DAY) and period.unit != "week"):
        return None
    return _whole_days(first, last)


def _still_news_until(end: datetime) -> datetime:
    """A later report would say which day it tells of."""
    return datetime.combine(calendar_for().first_after(end.date()), time.max, CHICAGO)


def _whole_days(first: date, last: date) -> tuple[datetime, datetime]:
    return datetime.combine(first, time.min, CHICAGO) - _EVENING_BEFORE, datetime.combine(last, time.max, CHICAGO)
