"""When the agencies publish the figures that move markets."""

import re
from calendar import month_abbr
from collections.abc import Iterator
from datetime import UTC, date, datetime, time

from research.core import clock
from research.core.clock import NEW_YORK, end_of
from research.sources.base import SourceError
from research.sources.client import VendorReply
from research.sources.edgar_pages import parse_html
from research.sources.records import MacroRecord
from research.sources.vendor import Vendor

STATEMENT_TIME = time(14)


class _Calendar(Vendor):
    terms = "US government work, free to use."
    url: str
    page: str  # Where a reader can see the schedule.
    publisher: str

    def events(self, reply: VendorReply) -> Iterator[tuple[datetime, str]]:
        raise NotImplementedError

    def probe(self) -> None:
        self.macro(clock.wall_now())

    def macro(self, now: datetime) -> list[MacroRecord]:
        reply = self.client.get(
            self.url, headers=self.contact_headers() if self.needs_contact else {}, conditional=True
        )
        with self.reading():
            found = [MacroRecord(at, name, self.page, self.publisher) for at, name in self.events(reply)]
        if not found:
            raise SourceError(f"The {self.label} came with none of the usual releases. Its form may have changed.")
        return found


def _ical_events(reply: VendorReply) -> Iterator[tuple[datetime, str]]:
    from icalendar import Calendar

    for event in Calendar.from_ical(reply.text).walk("VEVENT"):
        start = event.decoded("DTSTART")
        at = start.replace(tzinfo=start.tzinfo or NEW_YORK) if isinstance(start, datetime) else end_of(start)
        yield at.astimezone(UTC), str(event.get("SUMMARY", "")).strip()


class Bls(_Calendar):
    name, label, publisher = "bls", "BLS calendar", "Bureau of Labor Statistics"
    about = "Dates of the jobs report, CPI, PPI, job openings and the Employment Cost Index."
    terms = "US government work, free to use. The BLS asks for a contact address."
    url, page = "https://www.bls.gov/schedule/news_release/bls.ics", "https://www.bls.gov/schedule/"
    needs_contact = True
    # Matched whole, as there is also an "Employment Situation of Veterans".
    releases = {
        "Employment Situation": "Employment Situation (the jobs report)",
        "Consumer Price Index": "Consumer Price Index (CPI)",
        "Producer Price Index": "Producer Price Index (PPI)",
        "Job Openings and Labor Turnover Survey": "Job openings (JOLTS)",
        "Employment Cost Index": "Employment Cost Index",
    }

    def events(self, reply: VendorReply) -> Iterator[tuple[datetime, str]]:
        return ((at, self.releases[title]) for at, title in _ical_events(reply) if title in self.releases)


class Bea(_Calendar):
    name, label, publisher = "bea", "BEA calendar", "Bureau of Economic Analysis"
    about = "Dates of GDP and PCE inflation."
    url = "https://www.bea.gov/news/schedule/ics/online-calendar-subscription.ics"
    page = "https://www.bea.gov/news/schedule"

    def events(self, reply: VendorReply) -> Iterator[tuple[datetime, str]]:
        for at, title in _ical_events(reply):
            if title.startswith("Personal Income and Outlays"):
                yield at, title.replace("Outlays", "Outlays (PCE inflation)", 1)
            elif re.match(r"(GDP|Gross Domestic Product)(,| \()", title):  # Not "GDP by County".
                estimate = re.search(r"(?i)\b(advance|initial|second|third|updated) estimate", title)
                quarter = re.search(r"(?i)(\d\w\w quarter)(?: and year)? (\d{4})", title)
                parts = ["GDP", quarter and f"{quarter[1].lower()} {quarter[2]}", estimate and estimate[0].lower()]
                yield at, ", ".join(filter(None, parts))


class Fomc(_Calendar):
    name, label, publisher = "fomc", "FOMC calendar", "Federal Reserve"
    about = "Dates of the Fed's rate decisions."
    url = page = "https://www.federalreserve.gov/monetarypolicy/fomccalendars.htm"

    def events(self, reply: VendorReply) -> Iterator[tuple[datetime, str]]:
        for cell in parse_html(reply.content).find_class("fomc-meeting__date"):
            heading = cell.xpath("string(preceding::h4[contains(., 'FOMC Meetings')][1])")
            months = cell.getparent().find_class("fomc-meeting__month")[0].text_content()
            # `30-1*` under `Apr/May` ends on 1 May, with projections. A notation vote has no scheduled statement.
            if days := re.fullmatch(r"(?:\d+\s*[-–]\s*)?(\d+)\s*(\*?)", cell.text_content().strip()):
                month = list(month_abbr).index(months.split("/")[-1].strip()[:3])
                day = date(int(heading.split()[0]), month, int(days[1]))
                at = datetime.combine(day, STATEMENT_TIME, NEW_YORK).astimezone(UTC)
                yield at, "FOMC rate decision" + (", with projections" if days[2] else "")
