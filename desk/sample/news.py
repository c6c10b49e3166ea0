"""Fictional headlines, events, ratings and calendars, written to agree with the prices."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import pairwise
from random import Random
from typing import NamedTuple

from desk.sample.cast import ANALYSTS, COMPANIES, LAST_DAY, NEWS_FROM, PUBLISHERS, SPLIT, Company
from desk.sample.prices import Closes, Row
from desk.sample.quarters import SampleQuarter, at
from research.core.calendar import calendar_for

_PLACES = ("Ruritania", "Lilliput", "Erewhon", "Freedonia", "Atlantis", "Brigadoon", "Avalon", "Elbonia")


class Event(NamedTuple):
    title: str
    summary: str
    jump: float
    item: str = ""  # The 8-K item that reports it.


EVENTS = (
    Event(
        "{name} wins a ${amount} million order for {product} in {place}",
        "The contract runs for three years.",
        0.05,
        "1.01",
    ),
    Event(
        "{name} delays its {place} expansion by two quarters", "The company blamed late permits and a supplier.", -0.05
    ),
    Event("Regulator in {place} opens a probe into {name}", "It concerns how {product} are priced.", -0.045, "8.01"),
    Event(
        "{name} announces a ${amount} million buyback",
        "The board says that it will be paid for from cash.",
        0.035,
        "8.01",
    ),
    Event(
        "{name} operations chief steps down",
        "A deputy takes over while the board looks for a successor.",
        -0.03,
        "5.02",
    ),
    Event("{name} raises prices on {product} in {place}", "Customers were told that orders exceed supply.", 0.04),
)
_ROUTINE = (
    "{name} opens an office in {place}",
    "{chief} of {name} says demand for {product} is steady in {place}",
    "{name} signs a distributor for {product} in {place}",
    "Rivals in {place} crowd into {theme}, testing {name}",
    "{name} to hire {amount} people in {place}",
    "Customers in {place} report longer waits at {name}",
)
_THEMES = (
    "Gold demand from {place}'s central bank grows for another month",
    "Gold miners in {place} warn of rising costs",
    "{place} plans subsidies for semiconductor plants",
    "Chip makers in {place} report a shortage of packaging capacity",
    "Factories in {place} order more robots as wages rise",
    "{place} drafts safety rules for warehouse robotics",
)


def story(random: Random, when: datetime, title: str, summary: str = "", symbol: str = "") -> Row:
    publisher = random.choice(PUBLISHERS)
    host, slug = (re.sub(r"\W+", "-", text.lower()).strip("-") for text in (publisher, title))
    url = f"https://{host}.example/{when:%Y/%m/%d}/{slug[:60]}"
    return {
        "published_at": when.isoformat(),
        "symbols": symbol,
        "title": title,
        "summary": summary,
        "publisher": publisher,
        "url": url,
    }


def fill(random: Random, text: str, company: Company) -> str:
    return text.format(**vars(company), place=random.choice(_PLACES), amount=random.randrange(120, 900, 10))


def daily_stories(random: Random, closes: Closes) -> Iterator[Row]:
    for before, day in pairwise(closes["SPY"]):
        if day < NEWS_FROM:
            continue
        change = closes["SPY"][day] / closes["SPY"][before] - 1
        verb = "tumble in a broad sell-off" if change < -0.02 else "slip" if change < 0 else "rise"
        yield story(
            random,
            at(day, 16, 20),
            f"Stocks {verb}: the broad market ends {day:%A} {'down' if change < 0 else 'up'} {abs(change):.1%}",
        )
        for company in random.sample(COMPANIES, 2):
            when = at(day, random.randint(5, 19), random.randint(0, 58))
            yield story(random, when, fill(random, random.choice(_ROUTINE), company), symbol=company.symbol)
        for theme in random.sample(_THEMES, 2):
            yield story(random, at(day, random.randint(2, 8), random.randint(0, 40)), fill(random, theme, COMPANIES[0]))


def results_story(random: Random, quarter: SampleQuarter) -> Row:
    verb = "beats" if quarter.surprise > 0 else "misses"
    title = f"{quarter.company.name} {verb} estimates with revenue of ${quarter.revenue:,} million"
    summary = f"It expects about ${quarter.outlook:,} million next quarter."
    return story(random, at(quarter.day, 16, 22), title, summary, quarter.company.symbol)


def split_story(random: Random) -> Row:
    symbol, day, ratio = SPLIT
    name = next(each.name for each in COMPANIES if each.symbol == symbol)
    title = f"{name} will split its shares {ratio}-for-1 on {day.day} {day:%B}"
    return story(random, at(calendar_for().shift(day, -8), 8, 5), title, symbol=symbol)


def rating_rows(random: Random, closes: Closes) -> Iterator[Row]:
    """Drawn at random: whoever leads the sample's leaderboard is there by luck."""
    days = list(closes["SPY"])
    for analyst, firm in ANALYSTS:
        for company in random.sample(COMPANIES, 3):
            rating = ""
            for day in days[random.randint(0, 30) :: random.randint(28, 45)]:
                prior = rating
                if not rating or random.random() < 0.25:
                    rating = random.choices(["Buy", "Hold", "Sell"], [6, 2, 2])[0]
                target = round(closes[company.symbol][day] * {"Buy": 1.2, "Hold": 1.03, "Sell": 0.85}[rating])
                who = {"date": day, "symbol": company.symbol, "firm": firm, "analyst": analyst}
                yield who | {"rating": rating, "prior_rating": prior, "price_target": target}


def macro_rows() -> Iterator[Row]:
    for month in range(NEWS_FROM.month, LAST_DAY.month + 2):
        first = date(NEWS_FROM.year, month, 1)
        for name, offset, hour in (
            ("Jobs report", 3, 8),
            ("Consumer prices", 11, 8),
            ("Central bank decision", 22, 14),
        ):
            when = at(calendar_for().first_after(first + timedelta(days=offset)), hour, 30)
            yield {"scheduled_at": when.isoformat(), "name": name, "publisher": "Sample calendar"}
