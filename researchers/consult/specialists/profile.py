"""Company facts: the stored profile, with Wikidata for what a profile lacks."""

from contextlib import suppress

from research.companies.models import Profile
from research.companies.names import display_name
from research.core import words
from research.core.citation import Citation
from research.core.text import gives_orders, plain, web_url
from research.documents.calls import transcript_of
from research.documents.library import document_of, latest_filing
from research.documents.reading.outline import split_paragraph
from research.documents.search import passages_in
from research.market.models import Instrument
from research.market.providers import active_sources, vendor
from research.sources.base import SourceError
from research.sources.vendors.wikidata import Wikidata
from research.sync import kinds
from research.sync.gaps import absence
from researchers.consult.asks import phrases_of
from researchers.consult.findings import Findings, Grid, Inquiry, Quoted, whose
from researchers.engine.tools.quoting import show_filing, show_passage

# Each fact, the words that ask for it, and how it is said.
_FACTS = {
    "Founders": ("founder, cofounder, who <any>? founded|started|created|built", "{name} was founded by {value}."),
    "Founded": ("when, what year, founding, how old, established, history", "{name} was founded in {value}."),
    "Headquarters": ("headquarter*, hq, head office, based, located, where, country", "{name} is based in {value}."),
    "Chief executive": (
        "ceo, chief executive, runs, running, leads, leading, heads, in charge, boss",
        "{name} is led by {value}.",
    ),
    "Employees": ("employ*, employee, headcount, how many, workforce, staff, how big", "{name} has {value} employees."),
    "Sector": ("sector", "{name} is in the {value} sector."),
    "Industry": ("industry, what market", "{name} is in the {value} industry."),
    "Website": ("website", "The website of {name} is given below."),
    "Listing": ("ticker, symbol, listed, exchange, public*", "{name} is listed as {value}."),
}
_ASKED = phrases_of({label: phrases for label, (phrases, _) in _FACTS.items()})
_NOT_HELD = "competitor rival subsidiary subsidiaries owns parent cfo chairman ipo".split()
Known = dict[str, tuple[str, str]]  # Each fact's value, and the reference of its source.


def gather(inquiry: Inquiry, found: Findings) -> None:
    inquiry.fetch(kinds.REGISTRATION, kinds.PROFILE)
    asked = inquiry.question.wording.meanings(_ASKED)
    found.reads(*map(str.casefold, asked or ["what it does"]))
    for word in filter(inquiry.question.says, _NOT_HELD):
        found.caveats.append(f"The desk's company facts do not cover “{word}”. Ask what the annual report says.")
    for instrument in inquiry.instruments:
        name, known = display_name(instrument), _from_profile(instrument, inquiry, found)
        if {"Founders", "Founded", "Chief executive", *asked} - set(known) - {"Listing"}:
            known = _from_wikidata(instrument, inquiry, found, bool(set(asked) - set(known) - {"Listing"})) | known
        known = _from_call(instrument, inquiry) | known | {"Listing": (f"{instrument}, in {instrument.currency}", "")}
        for label in asked:
            if label in known:
                found.say(
                    _FACTS[label][1].format(name=name, value=known[label][0]),
                    instrument,
                    filter(None, known[label][1:]),
                )
            else:
                found.lack(f"The desk has nothing under “{label}” for {name}.")
        _describe(instrument, known, not asked, inquiry, found)
        if rows := [[label, known[label][0]] for label in _FACTS if label in known and len(known) > 1]:
            refs = list(dict.fromkeys(ref for _, ref in known.values() if ref))
            found.grids.append(Grid("", ["", name], rows, [[], refs]))
    found.covers("Current")


def _cited(citation: Citation, values: dict[str, object], inquiry: Inquiry) -> Known:
    facts = {label: plain(str(value), 4000) for label, value in values.items() if value}
    text = "; ".join(f"{label} {value}" for label, value in facts.items())
    ref = inquiry.evidence.show(citation.model_copy(update={"suspicious": gives_orders(text)}), text)
    return {label: (value, ref) for label, value in facts.items()}


def _from_profile(instrument: Instrument, inquiry: Inquiry, found: Findings) -> Known:
    if not (profile := Profile.objects.filter(instrument=instrument).first()):
        found.lack(absence(kinds.PROFILE, instrument))
        return {}
    label = next((source.label for source in active_sources() if source.name == profile.source), profile.source)
    title = f"{display_name(instrument)} profile, read on {words.day(profile.fetched_at, year=True)}"
    values: dict[str, object] = {
        "Description": profile.description,
        "Founders": profile.founders,
        "Founded": profile.founded,
        "Headquarters": profile.headquarters,
        "Employees": profile.employees and f"{profile.employees:,}",
        "Sector": profile.sector,
        "Industry": profile.industry,
        "Website": profile.website,
    }
    citation = Citation(
        key=f"profile:{instrument}", title=title, url=profile.url, publisher=label[:1].upper() + label[1:]
    )
    return _cited(citation, values, inquiry)


def _from_wikidata(instrument: Instrument, inquiry: Inquiry, found: Findings, needed: bool) -> Known:
    try:
        entry = vendor(Wikidata).entry(instrument.listing)
    except SourceError as error:
        if needed:
            found.lack(str(error))
        return {}
    values: dict[str, object] = {
        "Founders": words.listed(entry.founders),
        "Founded": entry.founded,
        "Headquarters": words.listed(entry.headquarters),
        "Chief executive": words.listed(entry.chiefs),
    }
    citation = Citation(
        key=f"wikidata:{instrument}", title=plain(entry.name, 200), url=web_url(entry.url), publisher="Wikidata"
    )
    return _cited(citation, values, inquiry)


def _from_call(instrument: Instrument, inquiry: Inquiry) -> Known:
    """Whoever spoke as chief executive on the latest call that the desk has."""
    if "Chief executive" not in inquiry.question.wording.meanings(_ASKED):
        return {}
    with suppress(SourceError):
        transcript = transcript_of(instrument, inquiry.now)
        for speech in transcript.passages.filter(role__iregex="ceo|chief executive")[:1]:
            ref = show_passage(inquiry.evidence, speech, "")
            return {"Chief executive": (f"{speech.speaker}, as of the {transcript.period} call", ref)}
    return {}


def _describe(instrument: Instrument, known: Known, leads: bool, inquiry: Inquiry, found: Findings) -> None:
    if "Description" in known:
        text, ref = known["Description"]
        first, *rest = split_paragraph(text)
        if leads and not inquiry.evidence.citations[ref].suspicious:
            found.say(first, instrument, [ref])
        elif not leads:
            rest = [first]
        found.quoted += [Quoted(" ".join(rest[:2]), "Company profile", ref)] if rest else []
    elif leads:
        inquiry.fetch(kinds.FILINGS)
        if report := latest_filing(instrument, inquiry.now):
            found.listed.append(show_filing(inquiry.evidence, report, ""))
            found.say(f"{whose(instrument)} annual report describes its business.", instrument, found.listed[-1:])
            with suppress(SourceError):
                for each in passages_in(document_of(report), "item 1", 2):
                    ref = show_filing(inquiry.evidence, report, each.text)
                    found.quoted.append(Quoted(each.text, f"{report.form}, {each.section or 'text'}", ref))
