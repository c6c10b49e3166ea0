"""Points on the names that have just reported."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from research.companies.results import Results
from research.core import words
from research.documents.results.quarters import ReleasedQuarter
from research.documents.results.wording import CardSentence, statements
from research.feed.models import Kind
from research.feed.story import Story
from researchers.briefing.builtin.candidates import Candidate
from researchers.briefing.builtin.moves import quote_told, score_of
from researchers.briefing.builtin.wording import (
    LARGE_MOVE,
    effect_on_book,
    move_told,
    name_of,
    on_day,
    sources_of,
    told,
    whose_move,
)
from researchers.briefing.dossier import Dossier
from researchers.briefing.reporting import Reporting

_UNPRICED, _PRICED = 6.0, 1.6
_MOST_QUOTED_WORDS = 60


def points(dossier: Dossier) -> Iterator[Candidate]:
    for each in dossier.reporting:
        if each.results:
            yield _reported(each, each.results, dossier)
        else:
            text, lead = _figures(each), f"{name_of(each.history)}: figures filed."
            sources = [each.item] if each.item else []
            yield Candidate(1.0, text, lead, [each.symbol], sources, [text], facts=each.facts)


def _reported(reporting: Reporting, results: Results, dossier: Dossier) -> Candidate:
    history, symbol, reaction = reporting.history, reporting.symbol, reporting.reaction
    what = "interim figures" if results.interim else "results"
    # The morning after they came out, the reader has had them. What is new is what the shares did.
    is_told = bool(reaction and dossier.previous and results.at <= dossier.previous.as_of < dossier.last_close)
    coverage = _coverage(reporting, results, dossier)
    if reaction and coverage:
        news = dossier.news_by_story.get(coverage.id)
        is_new = not is_told or bool(news and not news.told_at)
        coverage = coverage.on_the_move(reaction.change) or (coverage if is_new else None)
    if reaction:
        is_fresh = not is_told or abs(reaction.change) >= LARGE_MOVE
        score = max(_PRICED - is_told / 2, score_of(history, reaction, dossier) + is_fresh)
        price = move_told(history, reaction, dossier) + whose_move(history, reaction, dossier)
    else:
        score, price = _UNPRICED + dossier.valuation.weights.get(symbol, 0), _awaited(reporting, results)
    said = [
        "" if is_told else f"Reported {on_day(results.at, dossier)}.",
        *([told(coverage)] if coverage else []),
        price,
    ]
    short = Candidate(
        score,
        " ".join(filter(None, said)),
        f"{name_of(history)}: the reaction to its {what}." if is_told else f"{name_of(history)}: {what}.",
        [symbol],
        [*filter(None, [reporting.item]), *(sources_of(coverage, 2) if coverage else [])],
        is_required=True,
        facts=reporting.facts,
        tells=frozenset([coverage.id] if coverage else []),
    )
    if reporting.quarter and not is_told:
        after = price + (effect_on_book(history, reaction, dossier) if reaction else "")
        return _with_card(short, reporting.quarter, f"Reported {on_day(results.at, dossier)}.", coverage, after)
    figures = "" if is_told else _figures(reporting)
    if not (reaction or figures or coverage):
        said.insert(1, "The desk has neither the figures nor a report of them yet.")
    consensus = reporting.consensus if figures and reporting.consensus and reporting.consensus.summary else None
    said[-1:] = [figures, consensus.summary if consensus else "", price]
    text = " ".join(filter(None, said)) + (effect_on_book(history, reaction, dossier) if reaction else "")
    sources = [*short.sources, *filter(None, [reporting.periodic if figures else None, consensus])]
    return replace(short, text=text, sources=sources, records=[figures] if figures else [], in_short=short)


def _with_card(point: Candidate, quarter: ReleasedQuarter, when: str, coverage: Story | None, price: str) -> Candidate:
    """The company's own figures come first. The press's headline says how they were taken, where there is room."""

    def telling(said: list[CardSentence], press: str = "") -> Candidate:
        places = {
            (release.filing.pk, place.exhibit, place.number): (release, place)
            for each in said
            for release, place in each.places
        }
        texts = [_together(list(same)) for _, same in groupby(said, _subject_of)]
        cited = [release.citation(place) for release, place in places.values()]
        sources = [*point.sources[:1], *cited, *point.sources[1:2]]
        text = " ".join(filter(None, [when, *texts, press, price]))
        return replace(
            point,
            lead=f"{point.lead.removesuffix('.')} for {quarter.period}.",
            text=text,
            sources=sources,
            records=texts,
        )

    chosen = [each for each in statements(quarter) if each.is_headline]
    in_full = telling(chosen, told(coverage) if coverage else "")
    return replace(in_full, in_short=telling([each for each in chosen if each.metric == "revenue"]))


def _subject_of(sentence: CardSentence) -> str:
    """A figure shares its subject with what it is compared to."""
    return sentence.metric if sentence.kind in ("figure", "against_guidance", "consensus") else sentence.text


def _together(said: list[CardSentence]) -> str:
    """`Revenue was $26.0 billion, up 262% on the year. That was above its own guidance of…`."""
    comparisons = [each.text.partition(" was ")[2].removesuffix(".") for each in said[1:]]
    return said[0].text + (f" That was {' and '.join(comparisons)}." if comparisons else "")


def _coverage(reporting: Reporting, results: Results, dossier: Dossier) -> Story | None:
    """What the press made of them, from when they can have been out."""
    out_from = min(reporting.history.instrument.calendar.close_at(results.day), results.at)
    if not words.has_hour(results.at):
        out_from = min(out_from, dossier.since)
    found = [
        replace(since, parts=headlines)
        for story in dossier.stories_on[reporting.symbol]
        if story.is_results_of(reporting.symbol)
        if (since := story.between(max(out_from, dossier.since)))
        if (headlines := [part for part in since.reports if part.item.kind == Kind.HEADLINE])
    ]
    return max(found, key=lambda story: story.voices, default=None)


def _figures(reporting: Reporting) -> str:
    if reporting.figures:
        return f"{reporting.period}: {'; '.join(reporting.figures)}."
    quotes = [f"“{each}”" for each in dict.fromkeys(reporting.passages.values())]
    while len(" ".join(quotes).split()) > _MOST_QUOTED_WORDS:
        quotes.pop()
    return f"The release says: {' '.join(quotes)}" if quotes else ""


def _awaited(reporting: Reporting, results: Results) -> str:
    history = reporting.history
    if results.priced_in(history) and history.quote_change is not None:
        return quote_told(history)
    if not history.days:
        return ""
    # With no hour known, the results may have come before that close as well as after it.
    timing = "came before them" if words.has_hour(results.at) else "may not reflect them"
    return f"Its last close, {words.price(history.closes[-1], history.instrument.currency)}, {timing}."
