"""Look a question up, and quote the lines that answer it."""

from collections.abc import Iterator
from itertools import islice

from research.core import words
from research.core.text import one_line
from research.core.words import local_day
from research.documents.library import CURRENT_FORMS
from research.documents.models import DocumentKind
from research.feed.headlines import store_headlines
from research.feed.stories import stories_of
from research.language.periods import span_in_words
from research.sync import kinds
from research.sync.documents import read_companies
from researchers.consult.agents import Agent
from researchers.consult.findings import Findings, Inquiry
from researchers.consult.lookup import lines
from researchers.consult.lookup.choosing import SURE, Fit, choose
from researchers.consult.lookup.clues import stemmed
from researchers.consult.lookup.lines import Line
from researchers.consult.lookup.sought import Sought, sought_by
from researchers.consult.wants import Want
from researchers.engine.tools.quoting import show_passage

TOLD, LISTED, _KEPT = 3, 4, 3
_SECONDS_TO_READ, _LONGEST_OPENING, _MOST_COMPANIES, _ALIKE = 10, 320, 2, 0.5
_NEARLY = 0.7  # Of the best line's cover. Beside a sure answer, a line with less is left out.
_WANTED = {Want.NAME: "a name", Want.AMOUNT: "an amount", Want.CAUSE: "a cause"}


def look_up(inquiry: Inquiry) -> Findings | None:
    """None if the question has nothing to look for. It has a caveat unless its first line surely answers."""
    named = inquiry.companies[:_MOST_COMPANIES]
    inquiry.fetch(kinds.HEADLINES, kinds.WIRE, *[kinds.EARNINGS] * bool(named))
    read_companies(named, inquiry.now, _SECONDS_TO_READ, CURRENT_FORMS)
    sought = sought_by(inquiry)
    if not sought.topic and len(named) < 2:
        return None
    span = sought.span(inquiry.now)
    every = lines.from_the_feed(named or inquiry.instruments, sought.clues, *span)
    every += [line for each in named for line in lines.from_documents(each, sought.clues, *span)]
    fits, found = choose(sought, every, inquiry.now), Findings(inquiry.evidence)
    if (named or not inquiry.question.is_ours) and not (fits and _is_settled(sought, fits[0])):
        fits = choose(sought, every + lines.from_the_press(sought.clues, *span), inquiry.now)
    found.reads(f"what was published on “{sought.topic}”" if sought.topic else "what was published on them")
    found.covers(span_in_words(local_day(span[0]), local_day(span[1])))
    if not fits:
        found.caveats.append(f"Nothing that the desk has from that span mentions “{sought.topic or 'them both'}”.")
    elif not fits[0].is_sure(sought):
        found.caveats.append(f"{_what_is_lacking(sought, fits[0])} These come nearest.")
    is_of_results = fits and fits[0].line.document and (sought.is_of_a_figure or sought.is_of_its_words)
    found.answered_by = None if is_of_results else Agent.NEWS
    for source, headline in filter(None, (each.line.fetched for each in fits[:_KEPT])):
        store_headlines([headline], source, inquiry.now, place=False)  # So that the next asking needs no search.
    for place, fit in enumerate(islice(_each_adding_something(fits), TOLD + LISTED)):
        is_weaker = not fit.is_sure(sought) and fit.cover < _NEARLY * fits[0].cover
        is_listed = place >= TOLD or (is_weaker and fits[0].is_sure(sought))
        if fit.line.passages and not is_listed:
            _tell_passage(fit.line, found)
        elif not fit.line.passages and (fit.is_sure(sought) or not is_listed):
            _tell_headline(inquiry, fit.line, sought, found, is_listed=is_listed)
    return found


def _is_settled(sought: Sought, best: Fit) -> bool:
    """By the company's own figure, or by stored reports that agree and have every word. A search takes seconds."""
    is_its_own = sought.is_of_a_figure and bool(best.line.passages)
    return best.is_sure(sought) and (
        is_its_own or (best.is_seconded and best.cover > 0.95 and not (sought.is_of_now or best.line.passages))
    )


def _what_is_lacking(sought: Sought, best: Fit) -> str:
    if not best.has_the_deed:
        return f"The desk found no report that says “{sought.topic}”."
    if not best.answer and sought.want in _WANTED:
        return f"Nothing that the desk found on “{sought.topic}” gives {_WANTED[sought.want]}."
    return f"The desk found nothing that surely answers on “{sought.topic}”."


def _each_adding_something(fits: list[Fit]) -> Iterator[Fit]:
    """Many reports say the same, and one of them is enough. Where they differ, the reader sees that too."""
    told: list[set[str]] = []
    others = sorted(fits[2:], key=lambda each: each.answer in (fits[0].answer, fits[1].answer) or each.cover < SURE)
    for fit in (*fits[:2], *others):
        said = set(stemmed(fit.line.head).split())
        if all(len(said & each) <= _ALIKE * len(said | each) for each in told):
            told.append(said)
            yield fit


def _tell_headline(inquiry: Inquiry, line: Line, sought: Sought, found: Findings, *, is_listed: bool) -> None:
    stored = store_headlines([line.fetched[1]], line.fetched[0], inquiry.now) if line.fetched else []
    if not (item := line.item or next(iter(stored), None)):
        return
    ref = found.evidence.show_item(item, text=line.quotable)
    if is_listed or item.suspicious:
        found.listed.append(ref)
        return
    story = stories_of([item], inquiry.now).get(item.pk)
    more = len(story.publishers) - 1 if story else 0
    credit = next((part.origin for part in story.parts if part.pk == item.pk), "") if story else ""
    credit = (credit or item.publisher or "an unnamed publisher") + f" and {more} more" * bool(more)
    is_this_year = item.at.year == inquiry.now.year
    when = words.when_known(item.at if item.dated else None) if is_this_year else words.day(item.at, year=True)
    text = f"{words.quoted(line.head)} ({credit}, {when})"
    says_more = len(set(line.stems[1].split()) - set(line.stems[0].split())) >= 5
    if says_more and (not found.claims or sought.want is not Want.TIME):
        text += f", which begins {words.quoted(one_line(line.body, _LONGEST_OPENING))}"
    about = next((each for each in inquiry.instruments if inquiry.listings and each.symbol in item.symbols), None)
    found.say(text if text.endswith((".”", "…”")) else f"{text}.", about, [ref])


def _tell_passage(line: Line, found: Findings) -> None:
    passage = line.passages[0]
    document, refs = passage.document, [show_passage(found.evidence, each) for each in line.passages]
    if line.printed:
        found.say(f"{str(document).partition(':')[0]} prints {line.head} as {line.printed}.", document.instrument, refs)
    else:
        is_a_call = document.kind == DocumentKind.CALL
        place = f"{document}, {words.day(line.at, year=True)}" if is_a_call else str(document).partition(":")[0]
        credit = ", ".join(filter(None, [passage.said_by, place]))
        found.say(f"{words.quoted(line.head)} ({credit}).", document.instrument, refs)
