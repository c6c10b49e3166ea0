"""Which of the metrics that go by a phrase are meant for one subject, and for which periods."""

from collections.abc import Iterable, Iterator
from datetime import date

from research.companies.line_items import STATEMENTS
from research.facts import Metric, Of, Timing, Unit
from research.facts.catalog import all_metrics
from research.language.period_arithmetic import since
from research.language.periods import LATEST, Frame, Period
from research.language.reading import Tag
from research.language.subjects import Subject
from researchers.consult.agents import Agent
from researchers.consult.asks import Ask
from researchers.consult.findings import Inquiry
from researchers.consult.question import Question
from researchers.consult.tasks import tasks_in

KEY_FIGURES = ("revenue", "gross_margin", "operating_income", "net_income", "eps")
USUAL_VOLUME = 20  # Sessions.
ON_COST = ("gain_on_cost", "return_on_cost")
# What a reader would ask next, and so is given at once.
_GOES_WITH = {
    "return": ("gain",),
    "gain": ("return",),
    "gain_on_cost": ("return_on_cost",),
    "weight": ("value",),
    "value": ("weight",),
    "quantity": ("value",),
    "return_on_cost": ("gain_on_cost",),
    "contribution": ("gain",),
    "drawdown": ("worst_drawdown",),
    "excess_return": ("return", "benchmark_return"),
    "benchmark_return": ("return", "excess_return"),
}
_IMPLIED = {"owe*": "debt", "burn*": "free_cash_flow", "spend*": "operating_expenses"} | dict.fromkeys(
    ("money", "loss", "make", "making", "earn*"), "net_income"
)
# A company has no book's metrics, and a book no prices, but each has its like.
_FOR_A_COMPANY = {"drawdown": "high", "value": "close", "cost": "close", "return": "change", "gain": "change"}
_FOR_THE_BOOK = {
    "high": "drawdown",
    "year_high": "drawdown",
    "record_high": "drawdown",
    "close": "value",
    "change": "return",
    "total_return": "return",
    "low": "worst_drawdown",
}
# What stands in for a metric on some question's words.
_TURNS_INTO = {
    "close": ("high", "low", "day_high", "day_low", "total_return", "cost_per_share"),
    "high": ("day_high",),
    "low": ("day_low",),
    "day_high": ("high",),
    "day_low": ("low",),
    "total_return": ("change", "gain", "change_amount"),
    "change": ("total_return", "change_amount"),
    "return": ("total_return", "return_on_cost", "contribution"),
    "gain": ON_COST,
    "price_volatility": ("period_volatility",),
    "dividend": ("dividend_paid", "dividends_received", "dividends_due"),
    "relative_volume": ("volume",),
    "dividend_paid": ("dividends_received", "dividends_due"),
    "revenue": ("segment_revenue",),
    "cost": (*ON_COST, "gain"),
}
_UNITS = {Unit.MONEY: (Unit.MONEY, Unit.PRICE), Unit.RATIO: (Unit.RATIO, Unit.POINTS)}


def declared(*keys: str) -> list[Metric]:
    return [all_metrics()[key] for key in dict.fromkeys(keys)]


def keys_akin(keys: Iterable[str]) -> set[str]:
    """Any of these answers a phrase that names those."""
    return {
        akin
        for each in declared(*keys)
        for akin in (
            *(each.key, each.per_share, *each.changes, *_GOES_WITH.get(each.key, ()), *_TURNS_INTO.get(each.key, ())),
            *(_FOR_A_COMPANY.get(each.key, ""), _FOR_THE_BOOK.get(each.key, "")),
        )
        if akin
    }


def is_a_span(period: Period) -> bool:
    return period.frame not in (Frame.LATEST, Frame.DAY, Frame.LIVE, Frame.EARLIER)


def asks_of_a_change(question: Question) -> bool:
    return (
        bool(question.tagged(Tag.DIRECTION))
        or question.has(Ask.BOUGHT, Ask.FELL, Ask.REACTION, Ask.DIVIDENDS)
        or question.says("change*", "move*", "perform*")
    )


def metrics_meant(inquiry: Inquiry, subject: Subject) -> list[list[Metric]]:
    """For each thing that is asked, the metrics that answer it, the likeliest first."""
    question = inquiry.question
    is_held = subject.is_book or subject.is_group or (question.is_ours and subject.symbol in inquiry.facts.held)
    asked = [each for each in question.metrics if not any(Agent.of(meant) in inquiry.others for meant in each[:1])]
    fitting = [list(_fitting(each, subject, question, is_held)) for each in asked]
    if question.has(Ask.SHARES) and question.is_ours:
        fitting = [declared("quantity"), *(each for each in fitting if question.says("and") and each)]
    if question.has(Ask.BREAKEVEN):
        fitting = [declared("cost_per_share")]
    if is_held and question.is_of_its_worth and not any("value" in (each.key for each in meant) for meant in fitting):
        fitting = [declared("value"), *fitting]
    if is_held and question.is_of_income:
        fitting = [declared("dividends_due" if question.says("will", "next") else "dividends_received")]
    if (
        is_held
        and question.periods
        and question.says("cost*")
        and (question.says("me", "us") or question.has(Ask.FELL) or question.says("did"))
    ):
        fitting = [declared("gain")]
    is_financials = question.has(Ask.FINANCIALS) and Agent.STATEMENTS not in inquiry.others
    is_financials = is_financials and not (question.firm_metrics and question.says("on", "in", "from", "per"))
    if is_financials and not subject.is_book:
        fitting += [declared(key) for key in statement_asked(question)[:1] or KEY_FIGURES]
    fitting = list(filter(None, fitting)) or [_unnamed(inquiry, subject, is_held)]
    keys = ([key for each in meant for key in (each.key, *_GOES_WITH.get(each.key, ()) * is_held)] for meant in fitting)
    return [_in_the_unit_asked(question, list(each)) for each in dict.fromkeys(map(tuple, keys))]


def _in_the_unit_asked(question: Question, keys: list[str]) -> list[Metric]:
    if question.has(Ask.DIVIDENDS):
        keys = ["total_return" if key == "change" else key for key in keys]
    if question.unit is Unit.MONEY and keys[0] == "change" and not question.has(Ask.BOUGHT):
        keys.insert(0, "change_amount")
    wanted = _UNITS[question.unit] if question.unit else ()
    return declared(*[key for key in keys if all_metrics()[key].unit in wanted][:1], *keys)


def on_the_words(metric: Metric, question: Question) -> Metric:
    """One day's high is that of the session, "the highest close" is a high, and a period has its own volatility."""
    key, is_of_a_day = metric.key, bool(question.periods) and not any(map(is_a_span, question.periods))
    if key == "close" and question.has(Ask.MOST, Ask.LEAST) and len(question.listings) == 1:
        key = "low" if question.has(Ask.LEAST) else "high"
    is_of_a_day = is_of_a_day or question.periods == [Period.sessions(1)]
    if key in ("high", "low") and is_of_a_day and not question.has(Ask.DISTANCE) and not question.says("closing"):
        key = f"day_{key}"
    elif key in ("day_high", "day_low") and question.periods and not is_of_a_day:
        key = key.removeprefix("day_")
    elif key == "price_volatility" and question.periods and not is_of_a_day:
        key = "period_volatility"
    return all_metrics()[key]


def statement_asked(question: Question) -> tuple[str, ...]:
    """The lines of a whole statement, led by the one that sums it up."""
    for name, lines in STATEMENTS.items():
        if all(map(question.says, name.split())):
            return tuple(dict.fromkeys(["assets", *lines] if "assets" in lines else lines))
    return ()


def _fitting(meant: list[Metric], subject: Subject, question: Question, is_held: bool) -> Iterator[Metric]:
    if subject.is_book:
        own = [each for each in meant if Of.BOOK in each.of]
        own = own or declared(*(_FOR_THE_BOOK[each.key] for each in meant if each.key in _FOR_THE_BOOK))
    elif is_held or (question.is_ours and not any(Of.COMPANY in each.of for each in meant)):
        own = [each for each in meant if Of.POSITION in each.of] or [each for each in meant if Of.COMPANY in each.of]
        own = [each for each in own if each.key != "dividends_received" or not question.says("per", "yield")] or meant
    else:
        own = [each for each in meant if Of.COMPANY in each.of]
        own = own or declared(*(_FOR_A_COMPANY[each.key] for each in meant if each.key in _FOR_A_COMPANY))
    if any(each.timing is Timing.FISCAL for each in own):
        own = [each for each in own if each.unit is not Unit.TIMES or each.timing is Timing.FISCAL]
    if question.says("per") and question.says("share"):
        own = declared(*(each.per_share or each.key for each in own))
    # "How much have I made?" is since the purchase, unless it says when. The day's "P&L" is not.
    is_of_a_holding = is_held and not subject.is_book and {each.key for each in own} <= {"gain", "return"}
    if own and not question.periods and is_of_a_holding:
        own = [*declared(*(ON_COST if own[0].key == "gain" else ON_COST[::-1])), *own]
    if not question.periods and any(each.key in ON_COST for each in own):
        own.sort(key=lambda each: each.key not in ON_COST)
    if any(each.key == "dividend" for each in own) and not question.says("declared"):
        own = declared(
            *["dividend_paid"] * (question.has(Ask.WHEN) or (len(own) == 1 and not question.periods)),
            *(each.key for each in own),
            "dividend_paid",
        )
    for metric in (on_the_words(each, question) for each in own):
        is_a_level = question.has(Ask.DISTANCE, Ask.NEEDED) or (question.has(Ask.REACTION) and not question.direction)
        if asks_of_a_change(question) and metric.changes and not is_a_level:
            yield from declared(metric.changes[0])
        elif metric.key == "total_return" and not question.says("total", "dividend"):
            yield from declared("change")
        yield metric
        if metric.key == "close" and any(map(is_a_span, question.periods)):
            yield from declared("change")
        if metric.key == "gain" and not question.periods:
            yield from declared(*ON_COST)


def _unnamed(inquiry: Inquiry, subject: Subject, is_held: bool) -> list[Metric]:
    question = inquiry.question
    is_over_time = asks_of_a_change(question) or question.has(Ask.PERFORMANCE, Ask.COMPARE, Ask.SURPRISE)
    is_over_time = is_over_time and (asks_of_a_change(question) or not question.has(Ask.TOGETHER))
    if is_held and subject.symbols and question.has(Ask.SHARE_OF) and any(each.is_ours for each in question.named):
        return declared("weight") if not (question.periods and is_over_time) else declared("contribution")
    if is_held and question.says("pay", "buy", "shorted"):
        return declared("cost_per_share", "cost") if subject.symbol else declared("cost")
    if (
        subject.is_book
        and question.says("nav", "assets", "aum", "liq*", "running", "value")
        and not question.has(Ask.PERFORMANCE, Ask.COMPARE)
        and (not question.direction or question.says("after"))
    ):
        return declared("value", *["gain"] * (not question.periods))
    if (
        is_held
        and subject.symbols
        and question.periods
        and question.says("carry*", "own", "hold", "sitting")
        and not is_over_time
    ):
        return declared("value", "weight", "quantity")
    if is_held and question.periods:
        is_of_a_time = subject.is_book and not is_over_time and not any(map(is_a_span, question.periods))
        return (
            declared("value", "return")
            if is_of_a_time and question.says("where")
            else declared("return" if subject.is_book else "gain")
        )
    if is_held and is_over_time and question.says("overall", "total", "all", "altogether", "inception", "far"):
        return declared(*ON_COST)
    if is_held and (is_over_time or question.says("make", "making", "lose", "losing")):
        return declared("return", *ON_COST) if subject.is_book else declared(*ON_COST, "gain")
    if is_held:
        return declared("value", "gain") if subject.is_book else declared("weight", "value", "quantity", "gain_on_cost")
    if question.is_ours and not question.has(Ask.COMPARE, Ask.SURPRISE):
        return declared("quantity")  # It will say that the book does not hold it.
    if Agent.STATEMENTS in tasks_in(question):  # A price is never the answer to a question about the business.
        return declared(next((key for word, key in _IMPLIED.items() if question.says(word)), "revenue"))
    return declared("change" if is_over_time or is_a_span(inquiry.period) else "close")


def basis_of(question: Question) -> str:
    """What a company's figure is compared with: the year before, unless the words say the quarter."""
    return next((each.unit for each in question.periods if each.frame is Frame.EARLIER), "year")


def _is_just_past(period: Period, today: date) -> bool:
    is_short = period.frame in (Frame.DAY, Frame.LIVE) or period.unit == "week"
    return is_short and (today - (period.start or today)).days < 21


def periods_meant(inquiry: Inquiry, metric: Metric) -> list[Period]:
    """ "Year on year" is a basis for a company's figure, and "a year ago" the start of a share's change."""
    question, today = inquiry.question, inquiry.facts.today
    periods = question.periods or [LATEST]
    if metric.timing is Timing.FISCAL:
        if question.says("report*", "post*", "print*", "announce*") and all(
            _is_just_past(each, today) for each in periods
        ):
            return [Period(Frame.QUARTER)]  # No figure is for a day or a week. That is when it came out.
        is_a_date = len(periods) == 1 and question.says("ago", "earlier", "before", "previous", "prior")
        is_a_date = is_a_date and not asks_of_a_change(question) and not question.has(Ask.COMPARE)
        if is_a_date and periods[0].frame is Frame.EARLIER and periods[0].unit == "year" and periods[0].count > 1:
            return [Period(Frame.YEAR, year=today.year - periods[0].count)]
        return [each for each in periods if each.frame is not Frame.EARLIER or is_a_date] or [Period(Frame.QUARTER)]
    if metric.key in ON_COST and periods in ([Period.on(today)], [Period.sessions(1)]):
        return [LATEST]
    if (
        metric.key == "volume"
        and periods in ([LATEST], [Period.sessions(1)])
        and question.says("average", "avg", "adv")
    ):
        return [Period.sessions(USUAL_VOLUME)]
    if metric.key == "volume":
        return [Period.sessions(each.count) if each.unit == "day" and each.count else each for each in periods]
    if metric.is_change:
        starts = [Frame.EARLIER, *[Frame.DAY] * question.has(Ask.BOUGHT)]
        periods = [(each.others or (since(each, today),))[0] if each.frame in starts else each for each in periods]
    elif metric.timing is Timing.AT and question.has(Ask.COMPARE) and len(periods) == len(inquiry.subjects) == 1:
        return list(dict.fromkeys([LATEST, *periods]))
    return periods
