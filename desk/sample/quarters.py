"""Fictional quarters."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from random import Random

from desk.sample.cast import REPLAY_TO, SPLIT, Company
from research.core.calendar import calendar_for
from research.core.clock import NEW_YORK


def at(day: date, hour: int, minute: int = 0) -> datetime:
    return datetime.combine(day, time(hour, minute), NEW_YORK)


@dataclass(frozen=True)
class SampleQuarter:
    company: Company
    year: int
    number: int
    revenue: int  # Millions.
    margin: float
    surprise: float  # Revenue against the consensus.

    @property
    def start(self) -> date:
        return date(self.year, 3 * self.number - 2, 1)

    @property
    def end(self) -> date:
        return (self.start + timedelta(days=95)).replace(day=1) - timedelta(days=1)

    @property
    def day(self) -> date:
        return calendar_for().first_after(self.end + timedelta(days=self.company.reports_after - 1))

    @property
    def filed(self) -> date:
        return calendar_for().shift(self.day, 2)

    @property
    def label(self) -> str:
        return f"{('first', 'second', 'third', 'fourth')[self.number - 1]} quarter"

    @property
    def operating(self) -> int:
        return round(self.revenue * self.margin * 0.45)

    @property
    def net(self) -> int:
        return round(self.operating * 0.8)

    @property
    def outlook(self) -> int:
        return 10 * round(self.revenue * (1 + self.company.growth + self.surprise / 2) / 10)

    def eps(self, on: date) -> float:
        """In the shares of that day."""
        company = self.company
        shares = company.revenue * (1 + company.growth) ** 10 * company.margin * 0.36 * 4 * 24 / company.price
        return round(self.net / shares * (SPLIT[2] if company.symbol == SPLIT[0] and on < SPLIT[1] else 1), 2)

    def accession(self, form: str) -> str:
        return f"{self.company.symbol}-{self.year}-Q{self.number}-{form}"


def make_quarters(random: Random, company: Company) -> list[SampleQuarter]:
    quarters, revenue = [], company.revenue
    for index in range(12):
        revenue *= 1 + company.growth + random.gauss(0, 0.012)
        margin = round(company.margin + random.gauss(0, 0.008), 3)
        quarter = SampleQuarter(
            company, 2024 + index // 4, index % 4 + 1, round(revenue), margin, random.gauss(0.004, 0.016)
        )
        # A visitor arrives on the morning after results that surprised.
        eve = calendar_for().first_after(quarter.day) == REPLAY_TO
        quarters.append(replace(quarter, surprise=0.024) if eve else quarter)
    return quarters
