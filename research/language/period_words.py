"""The phrases that name a period, and what each means on a given day."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from itertools import product

from dateutil.relativedelta import relativedelta

from research.core.calendar import calendar_for
from research.core.cells import read_date
from research.core.errors import InputError
from research.language.period_arithmetic import DAY, counted_back, edge_of, joined, month_end, start_of
from research.language.period_slots import Slots
from research.language.periods import Frame, Period
from research.language.phrases import Phrases

_FISCAL = ("quarter", "year")
_FEASTS = {"halloween": ("october", 31), "christmas": ("december", 25), "valentine": ("february", 14)}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_SESSIONS_IN = {"week": (5,), "month": (21, 20), "quarter": (63,), "year": (252,)}


def _dated(slots: Slots, day: int) -> date:
    """With no year, the last such day."""
    month, today = slots.number("<month>", "<month_alone>") or 1, slots.today
    try:
        return date(slots.year or today.year - ((month, day) > (today.month, today.day)), month, day)
    except ValueError:
        raise InputError(f"“{slots.text}” is not a date.") from None


def _day(slots: Slots) -> Period:
    days = [_dated(slots, int(word)) for word in slots.all("<day>")]
    return Period.on(days[0]) if len(days) == 1 else joined(Period.on(days[0]), Period.on(days[1]))


def _in_digits(slots: Slots) -> Period | None:
    day = None if " " in slots.text else read_date(slots.text)
    return Period.on(day) if day else None


def _with_a_slash(slots: Slots) -> Period | None:
    """ "On 7/17" and "on 17/7" can each be read only one way."""
    month, day = sorted(map(int, slots.all("<day>")))
    if "/" not in slots.text or month > 12:
        return None
    if month < day <= 12:
        raise InputError(f"“{slots.text}” could be either of two days.")
    return Period.on(_dated(replace(slots, words=[("<month>", str(month))]), day))


def _weekday(slots: Slots) -> Period:
    day = slots.today - timedelta(days=(slots.today.weekday() - (slots.number("<weekday>") or 0)) % 7)
    earlier = Period.on(day - 7 * DAY)
    if not slots.all("last", "previous"):
        return replace(Period.on(day), others=(earlier,) * (day == slots.today))
    is_this_week = day.weekday() <= slots.today.weekday() < 5
    return replace(earlier, others=(Period.on(day),) * (day < slots.today)) if is_this_week else Period.on(day)


def _month(slots: Slots) -> Period:
    first = _dated(slots, 1)
    return Period(Frame.DAYS, first, month_end(first), unit="month")


def _part_of_month(slots: Slots) -> Period:
    """The parts overlap, as people's use of them does."""
    this_month = start_of("month", slots.today)
    first = _dated(slots, 1) if slots.all("<month>") else counted_back(this_month, int("last" in slots), "month")
    start, end = (1, 10) if "early" in slots else (19, 31) if "late" in slots else (9, 22)
    return Period(Frame.DAYS, first.replace(day=start), min(month_end(first), first + (end - 1) * DAY))


def _season(slots: Slots) -> Period:
    """The one that is running or the last, by whole months, in the northern half of the world."""
    month = next(_SEASONS[word] for word in slots.all(*_SEASONS))
    first = date(slots.today.year - (month > slots.today.month), month, 1)
    return Period(Frame.DAYS, first, min(slots.today, first + relativedelta(months=3) - DAY))


def _day_of_a_month(slots: Slots) -> Period | None:
    """ "On the 19th" is the last such day."""
    months = (slots.today - relativedelta(months=back, day=slots.number("<day>")) for back in range(3))
    day = next((each for each in months if each <= slots.today and each.day == slots.number("<day>")), None)
    return Period.on(day) if day else None


def _first_session(slots: Slots) -> Period:
    first = _dated(slots, 1) if slots.all("<month>") else start_of(slots.length[1], slots.today)
    return Period.on(calendar_for().first_after(first - DAY))


def _feast(slots: Slots) -> Period:
    month, day = next(_FEASTS[word] for word in slots.all(*_FEASTS))
    return Period.on(_dated(replace(slots, words=[("<month>", month)]), day - ("eve" in slots and month == "december")))


def _weekend(slots: Slots) -> Period:
    """With the Friday, as that is when its news starts."""
    sunday = slots.today - timedelta(days=(slots.today.weekday() + 1) % 7)
    return Period(Frame.DAYS, sunday - 2 * DAY, min(sunday + DAY, slots.today))


def _ending(slots: Slots) -> Period:
    """The June quarter; the year ended 30 September 2023."""
    first = _dated(slots, 1)
    end = _dated(slots, day) if (day := slots.number("<day>")) else month_end(first)
    unit = "year" if "year" in slots or "twelve" in slots else "quarter"
    return Period(Frame(unit), counted_back(first, 1, unit) + relativedelta(months=1), end, unit=unit, ends_near=end)


def _week_to(slots: Slots) -> Period:
    """The week ended 27 September, or that of 23 September."""
    day = _dated(slots, slots.number("<day>") or 1)
    monday = start_of("week", day)
    return Period(Frame.DAYS, monday, monday + 4 * DAY if "of" in slots else day, unit="week")


def _quarters(slots: Slots, quarters: tuple[int, ...] = ()) -> Period:
    quarters = quarters or (slots.number("<q>", "<ordinal>") or 1,)
    year = slots.year or slots.today.year - (3 * quarters[0] - 2 > slots.today.month)
    start, end = date(year, 3 * quarters[0] - 2, 1), month_end(date(year, 3 * quarters[-1], 1))
    return Period(Frame.QUARTER, start, end, unit="quarter", year=slots.year, quarters=quarters, fiscal=slots.fiscal)


def _half(slots: Slots) -> Period:
    return _quarters(slots, (3, 4) if slots.number("<h>") == 2 or "second" in slots else (1, 2))


def _year(slots: Slots) -> Period:
    year = slots.year or slots.today.year - 1
    named = year if slots.all("<year>", "<yy>") else None
    return Period(Frame.YEAR, date(year, 1, 1), date(year, 12, 31), unit="year", year=named, fiscal=slots.fiscal)


def _this(slots: Slots) -> Period:
    initials = {"ytd": "year", "mtd": "month", "qtd": "quarter", "wtd": "week"}
    unit = next((initials[word] for word in slots.all(*initials)), None) or slots.length[1]
    if unit == "day":
        return Period.sessions(1)
    # On a Monday, "this week" is still the week just gone.
    day = slots.today - DAY if unit == "week" else slots.today
    period = Period(Frame.TO_DATE, start_of(unit, day), slots.today, unit=unit, fiscal=slots.fiscal)
    others = [_trailing(slots)] * ("on" in slots and unit == "week")
    if unit != "week" and period.start and period.start > _last_weekday(slots.today):  # It has no close yet.
        others.append(_last(replace(slots, words=[("<unit>", unit)])))
    return replace(period, others=tuple(others))


def _last_weekday(today: date) -> date:
    return today - DAY * {0: 3, 6: 2}.get(today.weekday(), 1)


def _last(slots: Slots) -> Period:
    """By the calendar. "The last month" is counted back from today, and is not read here."""
    count, unit = slots.length
    if unit == "day" or count > 1:
        return _trailing(slots)
    is_weekend = unit == "week" and slots.today.weekday() > 4
    end = slots.today if is_weekend else start_of(unit, slots.today) - DAY
    frame = Frame(unit) if unit in _FISCAL else Frame.DAYS
    return Period(frame, start_of(unit, end), end, unit=unit, fiscal=slots.fiscal)


def _trailing(slots: Slots) -> Period:
    count, unit = slots.length
    period = Period(Frame.TRAILING, counted_back(slots.today, count, unit) + DAY, slots.today, count, unit)
    if unit == "day":
        # "A five-day fall" counts sessions.
        is_trading = (
            "trading" in slots or "session" in slots.text.casefold() or (count < 30 and "day" in slots.all("<unit>"))
        )
        by_sessions = Period.sessions(count)
        if is_trading:
            return by_sessions
        return replace(period, others=(by_sessions,)) if count % 30 == 0 else replace(by_sessions, others=(period,))
    return replace(period, others=tuple(Period.sessions(count * each) for each in _SESSIONS_IN[unit]))


def _earlier(count: int, unit: str, today: date) -> Period:
    if unit == "month" and count % 3 == 0:  # A company's figures go by quarters and years.
        count, unit = (count // 12, "year") if count % 12 == 0 else (count // 3, "quarter")
    day = counted_back(today, count, unit)
    return Period(Frame.EARLIER, day, day, count, unit)


def _on_the(slots: Slots) -> Period:
    """A company's figure is up "on the year" before; a share is up since January."""
    unit = slots.length[1]
    return replace(_earlier(1, unit, slots.today), others=(_this(slots),)) if unit in _FISCAL else _this(slots)


def _same_in(slots: Slots) -> Period:
    """A company's own year may run ahead of the calendar's."""
    return _earlier(max(1, slots.today.year - (slots.year or 0)), "year", slots.today)


def _months_to(slots: Slots) -> Period:
    count = 3 if slots.all("nine", "9") else 2
    return replace(_ending(slots), frame=Frame.TRAILING, count=count)


def _so_far(slots: Slots) -> Period:
    return _this(replace(slots, words=[("<unit>", "year")]))


def lately(unit: str, today: date) -> Period:
    """ "Has had a poor month" may be this month, the past one or the last whole one."""
    slots = Slots(unit, [("<unit>", unit)], today)
    return replace(_this(slots), others=(*_trailing(slots).readings, _last(slots)))


_OF_YEAR = "of? fiscal|fy|calendar|cy? year? '|’? <year>"
_OF_YY = "of? fiscal|fy|cy? '|’? <yy>"
_DATE = ("<day> <th>? of? <month>", "<month> .? the? <day> <th>?")
_ENDED = "ended|ending|to|through in|on?"
_A_QUARTER = ("fiscal|calendar|f? q <q>", "fiscal|calendar? <ordinal> fiscal|calendar? quarter|qtr", "<q> <th> quarter")
_A_HALF = ("h <h>", "<h> h", "first|second half", "first six|6 months")


def _with_a_year(*phrases: str) -> str:
    return ", ".join(
        f"{phrase} {year}"
        for phrase in phrases
        for year in ("", _OF_YEAR, "of? this|last year", "of its|the|this fiscal? year")
    )


@cache
def period_phrases() -> Phrases[Callable[[Slots], Period | None]]:
    return Phrases(
        [
            (", ".join(map(" ".join, product(("", "<wd> <comma>? the?"), _DATE, ("", "<comma>? <year>")))), _day),
            ("<month> <day> to|through|–? <day> <year>?, <day> to|through|–? <day> <month> <year>?", _day),
            ("<year> <day> <day>, <day> <day> <year>|<yy>", _in_digits),
            ("last|previous? <weekday>", _weekday),
            ("<month_alone>, <month> of? <year>, <month> of? this|last year, last <month_alone>", _month),
            ("early|mid|late <month> <year>?, early|mid|late this|last month", _part_of_month),
            ("last|this|the weekend", _weekend),
            ("this|last spring|summer|autumn|fall|winter, in|over|during the spring|summer|autumn|winter", _season),
            (
                "first trading? day|session of the|this <unit>, first trading? day|session of <month> <year>?",
                _first_session,
            ),
            ("halloween, christmas eve|day?, valentine day", _feast),
            ("on <day> <day>", _with_a_slash),
            ("on the <day> <th>, last? <weekday> <comma>? the <day> <th>", _day_of_a_month),
            ("<month> <year>? quarter|qtr, <month> quarter of <year>", _ending),
            (f"quarter|year {_ENDED} <day>? <month> <day>? <comma>? <year>?", _ending),
            (", ".join(f"week ended|ending|to|through|of on? <wd>? {date} <year>?" for date in _DATE), _week_to),
            (f"three|twelve months {_ENDED} <day>? <month> <day>? <comma>? <year>?", _ending),
            (_with_a_year(*_A_QUARTER, "fiscal|calendar|f? <q> q"), _quarters),
            (f"fiscal|f? q <q> {_OF_YY}, <q> q {_OF_YY}, fiscal|fy? <year> q <q>, fy <yy> q <q>", _quarters),
            ("fiscal? <year> <ordinal> quarter, <ordinal> quarter of? fiscal|fy <yy>", _quarters),
            (f"{_with_a_year(*_A_HALF)}, h <h> {_OF_YY}, <h> h {_OF_YY}", _half),
            (_with_a_year("first nine|9 months", "first three|3 quarters"), lambda s: _quarters(s, (1, 2, 3))),
            ("nine|9 months of|into fiscal|fy? <year>", lambda s: _quarters(s, (1, 2, 3))),
            ("full? fiscal|financial|fy|calendar|cy? year? <year>, fiscal|fy|cy '|’? <yy>, fy <year>|<yy> <yy>", _year),
            ("last|latest? full|fiscal|financial year, annual|annually|yearly", _year),
            ("so? far? this fiscal? <unit>, <unit> to date, ytd|mtd|qtd|wtd, for the <unit> so far", _this),
            ("on the <unit>", _on_the),
            ("for the year|month|week", lambda s: _this(replace(s, words=[("<unit>", s.words[-1][1])]))),
            (
                "start|beginning|turn of the|this <unit>, started|began|entered the <unit>, "
                "the <unit> began|started|opened",
                lambda s: edge_of(_this(s), "start"),
            ),
            ("nine|9|six|6 months ended|ending|to|through <month> <day>? <comma>? <year>?", _months_to),
            ("<month> to? <month> quarter|period", lambda s: _ending(replace(s, words=s.words[-2:]))),
            ("year end", lambda s: Period.on(date(s.today.year - 1, 12, 31))),
            ("last|latest|previous|prior fiscal|reported|trading? <unit>, most recent reported|fiscal? <unit>", _last),
            (
                "in|for|during the quarter, quarterly, in|for|during? the quarter just reported|announced|ended",
                lambda s: _last(replace(s, words=[("<unit>", "quarter")])),
            ),
            ("past|trailing|last? <n> of? trading|fiscal|straight? <unit>, <n> <u>, ttm|ltm", _trailing),
            (
                "the|this last <unit>, past <unit>, in|over|within just? a single? <unit>, single <unit>, "
                "space|course|span of a <unit>",
                _trailing,
            ),
            ("daily, last close, latest close", lambda s: Period.sessions(1)),
            ("a|<n> <unit> ago|earlier|before|prior|back", lambda s: _earlier(*s.length, s.today)),
            (
                "year on|over year, yoy, y y, y o y, year ago|earlier quarter|period?, prior year quarter|period?, "
                "the year before, same quarter|period|stage|point|months|time|stretch of|in? last year, "
                "same quarter|period|stage|point|months|time|stretch a year ago|earlier|before, "
                "from|on|versus|vs|than|against the? last|prior|previous year",
                lambda s: _earlier(1, "year", s.today),
            ),
            (
                "sequential|sequentially, quarter on|over quarter, qoq, q q, prior|previous|preceding quarter, "
                "the quarter before, from|on|versus|vs|than|against last quarter",
                lambda s: _earlier(1, "quarter", s.today),
            ),
            ("same|this quarter|period|stage|point|months|stretch of|in fiscal|fy? <year>", _same_in),
            ("the day|session before|earlier", lambda s: _earlier(1, "day", s.today)),
            (
                "the <unit> <after>, the <unit> after that, following trading? <unit>",
                lambda s: Period(Frame.AHEAD, count=1, unit=s.length[1]),
            ),
            ("holiday quarter", lambda s: _ending(replace(s, words=[("<month>", "december")]))),
            ("mid year, midyear", lambda s: Period.on(date(s.today.year - (s.today.month < 7), 6, 30))),
            (
                "<n> months|quarters into its|the|this? fiscal? year, <n> months|quarters into fiscal|fy? <year>",
                _so_far,
            ),
            (
                "had|has|have|having|been a <word>? <word> week|month|quarter|year",
                lambda s: lately(s.words[-1][1], s.today),
            ),
            ("yesterday|yday, last night", lambda s: Period.on(s.today - DAY)),
            ("today", lambda s: Period.on(s.today)),
            (
                "this morning, premarket, pre market, overnight, after hours, afterhours, extended trading|hours, "
                "before the open|bell, after the bell, early trading|trade",
                lambda s: Period(Frame.LIVE),
            ),
            ("next|coming|current fiscal|trading? <unit>", lambda s: Period(Frame.AHEAD, count=1, unit=s.length[1])),
        ]
    )
