"""A quarter's results: from the release's card or, with none, from the filed figures."""

from research.companies.results import Results, quarterly_results
from research.companies.statements import FiscalCalendar
from research.core import words
from research.documents.library import document_of
from research.documents.query import topic_words
from research.documents.results.quarters import latest_quarter, quarter_in
from research.documents.results.wording import statements
from research.documents.search import passages_in
from research.language.periods import Frame, Period
from research.market.models import Instrument
from research.sources.base import SourceError
from researchers.consult.asks import Ask
from researchers.consult.findings import Findings, Inquiry, Quoted, whose
from researchers.consult.specialists import quarters
from researchers.consult.specialists.meanings import KEY_FIGURES
from researchers.consult.specialists.wording import period_of, tell_fact
from researchers.engine.tools.quoting import show_filing

MOST_TOLD = 7
_TOPICS = {Ask.GUIDANCE: ("guidance",), Ask.SURPRISE: ("consensus", "against_guidance")}
_ASKING = (Ask.CALL, Ask.SAID, Ask.BOSS, Ask.RESULTS, Ask.SURPRISE, Ask.PERFORMANCE, Ask.CONTINUES, Ask.WHEN)


def results_of(instrument: Instrument, year: int | None, quarter: int | None, inquiry: Inquiry) -> Results | None:
    """The latest that fit what is given."""
    known = quarterly_results(instrument, inquiry.now)
    if year or quarter:
        calendar = FiscalCalendar(instrument, inquiry.now)
        named = [(each, *calendar.reported_on(each.day)) for each in known if calendar.is_known]
        known = [each for each, its_year, number in named if year in (None, its_year) and quarter in (None, number)]
    return known[-1] if known else None


def tell_results(
    inquiry: Inquiry, instrument: Instrument, year: int | None, quarter: int | None, found: Findings
) -> bool:
    question, results = inquiry.question, results_of(instrument, year, quarter, inquiry)
    topics = [topic for ask, own in _TOPICS.items() if question.has(ask) for topic in own]
    card = quarter_in(results.filing) if results and results.filing else None
    every = statements(card) if card else []
    fitting = [each for each in every if each.kind in topics]
    if question.has(Ask.SURPRISE) and not any(each.kind == "consensus" for each in fitting):
        found.caveats.append(
            "The desk has no consensus for that quarter, so it cannot say whether analysts were beaten."
        )
    if question.has(Ask.GUIDANCE) and not fitting:
        found.lack(f"The desk read no guidance in figures from {whose(instrument)} release.")
        return False
    if card and results:
        found.covers(card.period)
        said = " ".join(each.text for each in fitting).casefold()
        is_all_guided = all(any(each.label.casefold() in said for each in meant) for meant in question.metrics)
        found.uses(*[Ask.GUIDANCE] * (is_all_guided or not question.firm_metrics))
        found.say(
            f"This is from {whose(instrument)} release for {card.period}, of {words.day(results.day, year=True)}.",
            instrument,
        )
        named = [each.label.casefold() for meant in question.metrics for each in meant]
        fitting.sort(key=lambda each: not any(label in each.text.casefold() for label in named))
        for each in (
            fitting if question.has(Ask.GUIDANCE) else sorted(every, key=lambda each: each.kind not in topics)
        )[:MOST_TOLD]:
            found.tell(
                each.text,
                refs=[inquiry.evidence.show(own.citation(place)) for own, place in each.places],
                about=instrument,
            )
        return True
    period = Period(Frame.QUARTER, year=year, quarters=(quarter,) if quarter else (), fiscal=True)
    period = Period(Frame.YEAR, year=year, fiscal=True) if year and not quarter else period
    told = list(filter(None, (inquiry.facts.get(key, instrument.symbol, period) for key in KEY_FIGURES)))
    for fact in told:
        tell_fact(found, inquiry.facts, fact)
    if told:
        found.covers(period_of(told[0]))
        quarters.add_table(inquiry, told, found)
    return bool(told)


def quote_release(
    inquiry: Inquiry, instrument: Instrument, year: int | None, quarter: int | None, found: Findings
) -> None:
    if not (results := results_of(instrument, year, quarter, inquiry)):
        return found.lack(f"The desk knows of no results of {instrument} for that period.")
    day = words.day(results.day, year=True)
    found.period = found.period or f"Results of {day}"
    if not results.filing:
        return found.lack(f"The desk lacks the release of {instrument} of {day}.")
    topic = " ".join(topic_words(inquiry.question.words_without(*_ASKING)))
    try:
        matches = passages_in(document_of(results.filing), topic or "revenue", 3 if topic else 1)
    except SourceError as error:
        return found.lack(f"The release is not quoted. {error}")
    if topic and not matches:
        found.lack(f"Nothing in the release matches “{topic}”.")
    for each in matches:
        ref = show_filing(inquiry.evidence, results.filing, each.text)
        found.quoted.append(Quoted(each.text, f"{instrument} earnings release of {day}, which is not the call", ref))
    return None


def tell_announced(inquiry: Inquiry, metrics: list[str], found: Findings) -> bool:
    """A buyback or a dividend that the latest release announces, where the question is about those."""
    kinds, before = {"buybacks": "buyback", "dividend": "dividend", "split": "split"}, len(found.claims)
    for instrument in inquiry.instruments if kinds.keys() & set(metrics) and not inquiry.period.year else ():
        card = latest_quarter(instrument, inquiry.now)
        for each in statements(card) if card else ():
            if card and each.kind in map(kinds.get, metrics):
                refs = [inquiry.evidence.show(own.citation(place)) for own, place in each.places]
                found.tell(
                    f"From {whose(instrument)} release for {card.period}: {each.text}", refs=refs, about=instrument
                )
    return len(found.claims) > before
