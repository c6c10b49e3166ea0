"""Disclosures: list and link filings, and quote the passages that bear on the question."""

from datetime import timedelta

from research.companies.forms import importance, meaning
from research.companies.models import Filing
from research.companies.statements import FiscalCalendar
from research.core import words
from research.documents.library import ANNUAL_FORMS, document_of
from research.documents.query import read_query, topic_words
from research.documents.search import passages_in
from research.facts.sources import filing_citation
from research.language.periods import LATEST, Frame, Period, span_in_words
from research.language.tokens import words as words_in
from research.market.models import Instrument
from research.sources.base import SourceError
from research.sync import kinds
from research.sync.gaps import absence
from researchers.consult.asks import Ask, phrases_of
from researchers.consult.findings import Findings, Inquiry, Quoted, whose
from researchers.consult.specialists import insiders
from researchers.engine.tools.quoting import show_filing

SHOWN = 8
# What it is called, what is typed, and how the names of its forms begin.
_FORMS = {
    "annual report": ("10|ten k|ks, annual|yearly report|filing, 20|40 f", ANNUAL_FORMS),
    "10-Q": ("10|ten q|qs, quarterly report|filing", ("10-Q",)),
    "8-K": ("8|eight k|ks, current report", ("8-K",)),
    "6-K": ("6 k|ks", ("6-K",)),
    "proxy statement": ("proxy statement?, def 14 a", ("DEF 14A", "DEFM14A")),
    "prospectus": ("prospectus, s|f 1|3|4, 424 b, rhp, drhp, registration statement", ("424B", "S-", "F-")),
    "insider's report": ("form 4, insider <any>?", ("4",)),
    "13F": ("13 f|fs hr?", ("13F",)),
    "large holder's report": ("13 d|g", ("SC 13", "SCHEDULE 13")),
}
_ASKED_FORMS = phrases_of({label: typed for label, (typed, _) in _FORMS.items()})
# An 8-K says what it is about in its item numbers, with no need for its text.
_ITEMS = phrases_of(
    {
        ("5.02",): "executive, officer, director, departure, appointment, resign*",
        ("1.01", "2.01"): "acquisition, acquire*, merger",
        ("1.01", "1.02"): "agreement",
        ("2.02",): "earnings, results",
        ("5.07",): "vote*",
        ("1.05",): "cyber, cybersecurity",
    }
)
_NOT_TOPICS = (
    "file files docs documents official regulatory pdf copy url edgar sebi material events new factors available "
    "amendment amendments amended ipo made submitted earliest oldest first number ks qs"
).split()


def gather(inquiry: Inquiry, found: Findings) -> None:
    question = inquiry.question
    # The figures say how a company names its fiscal years.
    inquiry.fetch(kinds.FILINGS, *[kinds.FACTS] * bool(inquiry.period.year or inquiry.period.quarters))
    is_of_trades = question.says("insider") or (
        question.says("exec", "executive", "director", "ceo", "cfo")
        and question.says("sold", "sell*", "bought", "buying")
    )
    told = [insiders.tell_trades(inquiry, each, found) for each in inquiry.instruments] if is_of_trades else []
    if any(told):
        return
    forms = list(question.wording.find(_ASKED_FORMS))
    labels, rest = list(dict.fromkeys(label for label, _, _ in forms)), question.words_without(Ask.CONTINUES)
    typed = {word for _, start, end in forms for word in words_in(question.text[start:end])}
    section = read_query(rest).section
    topic = [] if inquiry.others else [word for word in topic_words(rest) if word not in (*_NOT_TOPICS, *typed)]
    items = {number for numbers in question.wording.meanings(_ITEMS) for number in numbers}
    labels = labels or ["annual report"] * bool(section or topic)
    label = " or ".join(labels) or "filing"
    found.reads(label + (f", on “{' '.join(topic)}”" if topic else ""))
    for instrument in inquiry.instruments:
        filings = _matching(instrument, tuple(form for each in labels for form in _FORMS[each][1]), inquiry)
        among = len(filings)
        if labels == ["8-K"] and items:
            filings = [each for each in filings if items & set(each.item_numbers)]
        if not filings:
            found.lack(_none(instrument, label, inquiry))
            continue
        _list(filings, among, label, inquiry, found)
        if section or topic or question.says("summary", "summarize", "summarise", "analyze", "analyse", "say"):
            for filing in filings[: max(1, len(question.periods))]:
                _quote(filing, rest if section else " ".join(topic), inquiry, found)


def _matching(instrument: Instrument, forms: tuple[str, ...], inquiry: Inquiry) -> list[Filing]:
    question, calendar = inquiry.question, FiscalCalendar(instrument, inquiry.now)
    known = instrument.filings.filter(accepted_at__lte=inquiry.now).order_by("-accepted_at")
    filings = [
        each
        for each in known
        if (
            each.form.startswith(forms) and (forms != ("4",) or len(each.form.removesuffix("/A")) == 1)
            if forms
            else importance(each)
        )
        and (each.form.endswith("/A") or not question.says("amend*"))
        and any(_is_in(each, period, inquiry, calendar) for period in question.periods or [LATEST])
    ]
    if question.has(Ask.FIRST):
        filings.reverse()
    # An amendment to a report is often a few pages, so the report itself comes first.
    return sorted(filings, key=lambda each: each.form.endswith("/A") and each.form.startswith(ANNUAL_FORMS))


def _is_in(filing: Filing, period: Period, inquiry: Inquiry, calendar: FiscalCalendar) -> bool:
    """A report belongs to the fiscal period that it covers; any other filing, to the day that it was filed."""
    is_annual = filing.form.startswith(ANNUAL_FORMS)
    covers = filing.period if is_annual or filing.form.startswith("10-Q") else None
    if covers and period.ends_near:
        return abs(covers - period.ends_near).days <= 7
    is_named = period.fiscal or (covers and (period.quarters or (is_annual and period.year)))
    if is_named and calendar.is_known and not inquiry.question.says("file", "filed"):
        # Results belong to the quarter before their day, and other filings to the quarter then running.
        day = filing.filed_on + timedelta(days=0 if filing.has_results else 90)
        year, quarter = calendar.ending(covers) if covers else calendar.reported_on(day)
        return period.year in (None, year) and quarter in (period.quarters or (quarter,))
    if covers and period.frame in (Frame.QUARTER, Frame.YEAR) and not (period.year or period.quarters):
        return True  # "Last quarter's" is the latest.
    return not (period.start and period.end) or period.start <= filing.filed_on <= period.end


def _none(instrument: Instrument, label: str, inquiry: Inquiry) -> str:
    if label == "insider's report" and not instrument.filings.filter(form="4").exists():
        return f"The desk has no insiders' reports of {instrument}: it reads Form 4s of the last six months only."
    known, period = instrument.filings.filter(accepted_at__lte=inquiry.now), inquiry.period
    if first := known.order_by("filed_on").values_list("filed_on", flat=True).first():
        if label == "10-Q" and period.quarters == (4,):
            return "A fourth quarter has no 10-Q. Ask for the 10-K of that year."
        asked = "" if period == LATEST else period.label
        return (
            f"No such {label}{f' for {asked}' if asked else ''} is among the filings of {instrument}, "
            f"which the desk has from {words.day(first, year=True)}."
        )
    abroad = " The desk reads filings from the SEC only." if "." in instrument.symbol else ""
    return absence(kinds.FILINGS, instrument) + abroad


def _list(filings: list[Filing], among: int, label: str, inquiry: Inquiry, found: Findings) -> None:
    lead, shown = filings[0], filings[: max(3, SHOWN // len(inquiry.instruments))]
    refs = [inquiry.evidence.show(filing_citation(each)) for each in shown]
    days = [each.filed_on for each in filings]
    if inquiry.question.has(Ask.COUNT):
        count = words.count(len(filings), f"such {label}")
        found.say(f"The desk lists {count} of {lead.instrument}, filed {span_in_words(min(days), max(days))}.")
    is_report = lead.period and lead.form.startswith((*ANNUAL_FORMS, "10-Q"))
    covering = f", for the period to {words.day(lead.period, year=True)}" if lead.period and is_report else ""
    which = "earliest listed" if inquiry.question.has(Ask.FIRST) else "latest"
    within = " that fits" if inquiry.period != LATEST or len(filings) < among else ""
    form = "" if label == lead.form else f" ({lead.form})"
    text = (
        f"{whose(lead.instrument)} {which} {label}{within}{form} was filed on "
        f"{words.day(lead.filed_on, year=True)}{covering}" + ("." if is_report else f": {meaning(lead)}.")
    )
    found.say(text, lead.instrument, refs[:1])
    found.listed += refs
    found.covers("Filed " + span_in_words(min(days[: len(shown)]), max(days[: len(shown)])))


def _quote(filing: Filing, about: str, inquiry: Inquiry, found: Findings) -> None:
    name = f"{filing.instrument} {filing.form} of {words.day(filing.filed_on, year=True)}"
    try:
        passages = passages_in(document_of(filing), about, 4 if len(inquiry.instruments) == 1 else 2)
    except SourceError as error:
        found.caveats.append(f"The {name} is linked but not quoted. {error}")
        return
    if not passages:
        found.caveats.append(f"Nothing in the {name} matches “{' '.join(topic_words(about))}”.")
    for each in passages:
        ref = show_filing(inquiry.evidence, filing, each.text)
        found.quoted.append(Quoted(each.text, ", ".join(filter(None, [name, each.section])), ref))
