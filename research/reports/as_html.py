"""A report as HTML. Blocks are laid out by `templates/reports`; what is inside a sentence is marked up here."""

from collections.abc import Iterable, Sequence

from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from research.core import charts, words
from research.core.citation import Citation
from research.core.text import one_line
from research.reports.claims import CheckedFigure, Chip, Claim, Span
from research.reports.footnotes import Footnote, Footnotes
from research.reports.report import Report

_SUMMARY_LENGTH = 200


def as_html(report: Report, *, anchor: str = "source-", reply: bool = False, standalone: bool = False) -> SafeString:
    """In a `reply`, a section's name is only a tag."""
    writer = HtmlWriter(Footnotes.of(report, anchor), standalone=standalone)
    others = [note for note in writer.footnotes if not note.is_listed]
    context = {"report": report, "writer": writer, "other_notes": others, "headings": not reply}
    return mark_safe(render_to_string("reports/report.html", context))


class HtmlWriter:
    """A `standalone` file keeps its cards in attributes.

    A mail program or a reader view drops the styles, and would print a card in mid-sentence.
    """

    def __init__(self, footnotes: Footnotes | None = None, *, standalone: bool = False) -> None:
        self.footnotes, self.standalone = footnotes or Footnotes(), standalone

    def claim(self, claim: Claim) -> SafeString:
        lead = format_html("<strong>{}</strong> ", self._text(claim, 0, claim.lead_end)) if claim.lead_end else ""
        chip = self._chip(claim.chip) if claim.chip else ""
        cites = [self._cite(note, claim.quoted_from(note.source)) for note in self.footnotes.cite(claim.sources)]
        return _joined([lead, chip, self._text(claim, claim.lead_end, len(claim.text)), *cites])

    def cites(self, sources: Citation | Iterable[Citation]) -> SafeString:
        notes = self.footnotes.cite([sources] if isinstance(sources, Citation) else sources)
        return _joined(self._cite(note, ()) for note in notes)

    def _text(self, claim: Claim, start: int, end: int) -> SafeString:
        """Unsupported statements, with the figures inside and between them."""
        parts, position = [], start
        for span in claim.unsupported:
            if position <= span.start and span.end <= end:
                inside = self._with_figures(claim, span.start, span.end)
                parts += [self._with_figures(claim, position, span.start), self._unconfirmed(inside, span)]
                position = span.end
        return _joined([*parts, self._with_figures(claim, position, end)])

    def _with_figures(self, claim: Claim, start: int, end: int) -> SafeString:
        parts, position = [], start
        for figure in claim.figures:
            if position <= figure.start and figure.end <= end:
                parts += [claim.text[position : figure.start], self._figure(figure)]
                position = figure.end
        return _joined([*parts, claim.text[position:end]])

    def _figure(self, figure: CheckedFigure) -> SafeString:
        if figure.against:
            return self._opening("span", "figure", figure.written, figure.against)
        return self._unconfirmed(figure.written, figure)

    def _unconfirmed(self, inside: str, span: Span) -> SafeString:
        label = "(unverified)" if self.standalone else "unverified"
        return self._opening("mark", "unverified", format_html("{} <small>{}</small>", inside, label), span.reason)

    def _chip(self, chip: Chip) -> SafeString:
        change = words.change(chip.change)
        tone = {"+": "gain", "-": "loss"}.get(change[0], "flat")
        line = format_html(
            '<svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true"><polyline points="{}"/></svg>',
            charts.sparkline(chip.closes),
        )
        move = format_html('{} <span class="{}">{}</span>', chip.symbol, tone, change.replace("-", "−"))
        return _joined([self._opening("span", "move", _joined([move, line if chip.closes else ""]), chip.detail), " "])

    def _opening(self, tag: str, style: str, inside: str, card: str) -> SafeString:
        """Words that open a card when pointed at, tapped or tabbed to."""
        if not card:
            return format_html('<{0} class="{1}">{2}</{0}>', tag, style, inside)
        if self.standalone:
            return format_html('<{0} class="{1}" tabindex="0" data-tip="{3}">{2}</{0}>', tag, style, inside, card)
        return format_html('<{0} class="{1}" tabindex="0">{2}{3}</{0}>', tag, style, inside, _tip(card))

    def _cite(self, note: Footnote, quotations: Sequence[str]) -> SafeString:
        source, quoted = note.source, [text for text in quotations if text != note.source.title]
        link = format_html('class="cite" href="#{}" aria-label="Source {}: {}"', note.anchor, note.number, source.title)
        if self.standalone:
            card = "\n".join([source.title, *(f"“{text}”" for text in quoted), source.origin()])
            return format_html('<a {} data-tip="{}">[{}]</a>', link, card, note.number)
        title: str = source.title
        if source.url:
            title = format_html('<a href="{}" rel="noopener noreferrer" target="_blank">{}</a>', source.url, title)
        shown: str = format_html_join("", "<q>{}</q>", ((text,) for text in quoted))
        if not shown and source.summary:
            shown = format_html("<span>{}</span>", one_line(source.summary, _SUMMARY_LENGTH))
        if source.path:
            shown = format_html('{}<a href="{}">Open at the place</a>', shown, source.path)
        card = format_html('<strong>{}</strong>{}<span class="muted">{}</span>', title, shown, source.origin())
        return format_html('<span class="cited" tabindex="-1"><a {}>{}</a>{}</span>', link, note.number, _tip(card))


def _joined(parts: Iterable[str]) -> SafeString:
    """Whatever is not already markup is escaped."""
    return format_html_join("", "{}", ((part,) for part in parts))


def _tip(inside: str) -> SafeString:
    return format_html('<span class="tip" role="tooltip">{}</span>', inside)
