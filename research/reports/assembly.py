"""From judged sentences to the claim that is published: the contradicted ones go, and the marks move up."""

from collections.abc import Iterable

from research.core.citation import Citation
from research.reports.claims import CheckedFigure, Claim, Quotation, Span, Verdict
from research.reports.judge import Judged
from research.reports.links import without_links
from research.reports.support.rulings import WordsVerdict


def claim_from(
    text: str,
    lead_end: int,
    sentences: list[Judged],
    symbols: list[str],
    sources: list[Citation],
    given: list[Quotation],
) -> Claim:
    """`given` are the writer's own quotations, which have been found in their sources."""
    claim, found, after = Claim(text="", symbols=symbols, sources=sources), list[Quotation](), 0
    for sentence in sentences:
        gap, after = text[after : sentence.start], sentence.end
        if sentence.verdict is Verdict.CONTRADICTED:
            continue
        claim.text += gap if claim.text else ""
        shift = len(claim.text) - sentence.start
        claim.text += sentence.text
        if sentence.start < lead_end:
            claim.lead_end = min(lead_end, sentence.end) + shift
        for ruling in sentence.rulings:
            _mark(claim, ruling, shift)
            found += ruling.quotations if ruling.verdict is Verdict.CONFIRMED else ()
    chosen = {each.source for each in given}
    quotations = [*given, *(each for each in found if each.source and each.source not in chosen)]
    claim.quotations = _longest(each.model_copy(update={"text": without_links(each.text)[0]}) for each in quotations)
    return claim


def _mark(claim: Claim, ruling: WordsVerdict, shift: int) -> None:
    start, end = ruling.start + shift, ruling.end + shift
    span = Span(written=claim.text[start:end], start=start, end=end, reason=ruling.reason)
    if ruling.is_figure and ruling.verdict is not Verdict.OPINION:
        against = without_links(ruling.evidence)[0] if ruling.verdict is Verdict.CONFIRMED else None
        claim.figures.append(CheckedFigure(**dict(span), against=against))
    elif ruling.verdict is Verdict.UNCONFIRMED and all(each.end <= start for each in claim.unsupported):
        claim.unsupported.append(span)


def _longest(quotations: Iterable[Quotation]) -> list[Quotation]:
    """Less any that is only a part of another."""
    unique = list({(each.source, each.text): each for each in quotations}.values())
    return [
        each
        for each in unique
        if not any(other is not each and other.source == each.source and each.text in other.text for other in unique)
    ]


def as_written(sentence: Judged) -> Claim:
    """One sentence with nothing withheld, for a reader who asked for its verdict."""
    claim = Claim(text=sentence.text)
    for ruling in sentence.rulings:
        if ruling.verdict is not Verdict.CONTRADICTED:
            _mark(claim, ruling, -sentence.start)
    return claim
