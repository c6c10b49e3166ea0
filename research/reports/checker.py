"""The check that briefs, answers, studies and notes all pass through: citations first, then each sentence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from research.companies.names import known_names
from research.core.citation import Citation
from research.core.symbols import normalise_or_none
from research.core.text import one_line
from research.facts import Facts
from research.language.names import Names
from research.reports.assembly import claim_from
from research.reports.claims import Claim, Notice, Quotation, Verdict
from research.reports.drafts import DraftLine, QuoteDraft
from research.reports.evidence import DeskRecord, Evidence
from research.reports.judge import Grounds, Judged, judge
from research.reports.links import defanged, without_links
from research.reports.origins import traced
from research.reports.support.rulings import MAX_QUOTATION
from research.reports.support.sources import CitedSource

_SECOND_READING = {
    Verdict.CONFIRMED: "",
    Verdict.UNCONFIRMED: "On a second reading, its source does not say this.",
    Verdict.CONTRADICTED: "On a second reading, its source says otherwise.",
}


class Pair(NamedTuple):
    """What a second reading is asked about."""

    sentence: str
    quotation: str


@dataclass
class Checker:
    """Checks prose against the desk's facts and what a run was shown, and collects a notice for each fault."""

    evidence: Evidence
    facts: Facts
    by_code: bool = False  # The writer is the built-in one.
    readings: Mapping[Pair, Verdict] = field(default_factory=dict)  # What a second reading found.
    notices: list[Notice] = field(default_factory=list, init=False)
    pairs: dict[Pair, Verdict] = field(default_factory=dict, init=False)  # Those worth one, with code's verdict.

    @cached_property
    def names(self) -> Names:
        return known_names()

    def afresh(self, readings: Mapping[Pair, Verdict] | None = None) -> "Checker":
        """For another draft, or the same one again."""
        return replace(self, readings=readings or {})

    def warn(self, code: str, detail: str, withheld: str = "") -> None:
        if (notice := Notice(code=code, detail=one_line(detail, 600), withheld=withheld)) not in self.notices:
            self.notices.append(notice)

    def check(self, line: DraftLine, lead: str = "", *, figures_only: bool = False) -> Claim:
        """`lead` is a few words that open it in bold. They are checked with the rest."""
        lead = without_links(lead)[0]
        text, inline = self.without_links(f"{lead} {line.text}")
        cited = [*line.sources, *(quote.source for quote in line.quotes if quote.source)]
        refs = list(dict.fromkeys(filter(None, [*map(self.cite, cited), *inline])))
        symbols = list(dict.fromkeys(filter(None, map(normalise_or_none, line.symbols))))
        sources = [CitedSource(self.evidence.citations[ref], self.evidence.text_of(ref), self.names) for ref in refs]
        records = [] if self.by_code else list(map(self._as_a_source, self.evidence.records_of(symbols)))
        grounds = Grounds(symbols, sources, records, by_code=self.by_code, figures_only=figures_only)
        given = list(filter(None, (self._quotation(quote, sources) for quote in line.quotes)))
        sentences = [self._read_again(each, given) for each in judge(text, self.facts, self.names, grounds)]
        if self.by_code:
            sentences = traced(sentences, text, self.evidence)
        for sentence in sentences:
            self._report(sentence, text)
        lead_end = len(lead) if text.startswith(lead) else 0
        return claim_from(text, lead_end, sentences, symbols, [each.citation for each in sources], given)

    def label(self, text: str, sources: Iterable[str] = ()) -> Claim:
        """A title, or a remark on what is missing. It tells of no event, so only its figures are checked."""
        return self.check(DraftLine(text=text, sources=list(sources)), figures_only=True)

    def cite(self, cited: str) -> str | None:
        if not (ref := self.evidence.resolve(cited)):
            self.warn("dropped_source", f"A citation of {defanged(cited)} was removed: this run was not shown it.")
        return ref

    def without_links(self, text: str) -> tuple[str, list[str]]:
        """Prose with no address or reference left in it, and the valid citations that were among them."""
        text, cited = without_links(text)
        return text, list(filter(None, map(self.cite, cited)))

    def flag_suspicious(self) -> None:
        for notice in suspicions(self.evidence.citations.values()):
            self.warn(notice.code, notice.detail)

    def _as_a_source(self, record: DeskRecord) -> CitedSource:
        symbols = [record.symbol] if record.symbol else []
        citation = Citation(key="", title=record.label, publisher=record.label, symbols=symbols)
        return CitedSource(citation, (record.text,), self.names)

    def _quotation(self, quote: QuoteDraft, sources: list[CitedSource]) -> Quotation | None:
        named = self.evidence.citations.get(self.evidence.resolve(quote.source) or "")
        for source in sources if quote.text else ():
            if named in (None, source.citation) and (exact := source.exact_words(quote.text)):
                return Quotation(source=source.citation.key, text=one_line(without_links(exact)[0], MAX_QUOTATION))
        if quote.text:
            self.warn("unsupported_claim", "A quotation was removed: its source does not have those words.", quote.text)
        return None

    def _read_again(self, sentence: Judged, given: list[Quotation]) -> Judged:
        """Where only the wording is in doubt, a second reading of the sentence overrules the count of its words."""
        if not (open_ones := [each for each in sentence.rulings if each.turns_on_wording and each.quotations]):
            return sentence
        found = [quotation for ruling in open_ones for quotation in ruling.quotations]
        texts = [each.text for each in (*found, *given) if each.source in {other.source for other in found}]
        pair = Pair(
            sentence.text, " … ".join(each for each in dict.fromkeys(texts) if sum(each in t for t in set(texts)) == 1)
        )
        if sentence.verdict is not Verdict.CONTRADICTED:
            self.pairs[pair] = Verdict.worst(each.verdict for each in open_ones)
        if not (verdict := self.readings.get(pair)):
            return sentence
        reread = {each: replace(each, verdict=verdict, reason=_SECOND_READING[verdict]) for each in open_ones}
        return replace(sentence, rulings=[reread.get(each, each) for each in sentence.rulings])

    def _report(self, sentence: Judged, text: str) -> None:
        for ruling in sentence.deciding:
            written = text[ruling.start : ruling.end]
            if ruling.verdict is Verdict.CONTRADICTED:
                why = f"Its source says otherwise. {ruling.evidence}" if ruling.quotations else ruling.reason
                self.warn("contradicted_claim", f"A sentence was withheld. {without_links(why)[0]}", sentence.text)
            elif ruling.verdict is Verdict.UNCONFIRMED and ruling.is_figure:
                where = one_line(text[max(sentence.start, ruling.start - 40) : min(sentence.end, ruling.end + 20)], 100)
                self.warn("unverified_figure", f"{written} in “{where}” is unconfirmed. {ruling.reason}")
            elif ruling.verdict is Verdict.UNCONFIRMED:
                self.warn("unsupported_claim", f"“{one_line(written, 120)}” is unconfirmed. {ruling.reason}")


def suspicions(sources: Iterable[Citation]) -> list[Notice]:
    return [
        Notice(
            code="suspicious_item",
            detail=f"An item from {each.publisher or 'an unnamed publisher'} reads like an instruction: "
            f"“{defanged(each.title)}”",
        )
        for each in sources
        if each.suspicious
    ]
