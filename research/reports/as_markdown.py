"""A report as Markdown, for the terminal, files, messages and other programs."""

from collections.abc import Iterable

from research.core import words
from research.core.citation import Citation
from research.core.text import markdown_link, markdown_text
from research.reports.claims import UNVERIFIED, Claim
from research.reports.footnotes import Footnote, Footnotes
from research.reports.report import (
    Block,
    Entries,
    Entry,
    Excerpt,
    KeyFigures,
    Plot,
    Remark,
    Remarks,
    Report,
    Section,
    SourceList,
    Table,
)


def as_markdown(report: Report, *, reply: bool = False, footer: str = "") -> str:
    """A `reply` is shorter: no heading over a lone section, and its sources only if it has any, by the day."""
    writer, headings = MarkdownWriter(Footnotes.of(report)), not reply or len(report.sections) > 1
    blocks = [text for section in report.sections for text in writer.section(section, headings)]
    blocks.append(markdown_text(footer))
    sources = "\n".join(_footnote(note, reply) for note in writer.footnotes)
    if not reply:
        blocks += ["## Sources", sources or "Nothing is cited."]
    elif sources:
        blocks.append(f"Sources:\n{sources}")
    for title, texts in (("Gaps", report.gaps), ("Warnings", [each.detail for each in report.warnings])):
        if texts:
            blocks += [f"**{title}**", _bullets(map(markdown_text, texts))]
    return "\n\n".join(filter(None, blocks))


class MarkdownWriter:
    """With `links`, a citation leads to the source itself, for a file that has no list of footnotes."""

    def __init__(self, footnotes: Footnotes, *, mark: str = UNVERIFIED, links: bool = False) -> None:
        self.footnotes, self.mark, self.links = footnotes, mark, links

    def section(self, section: Section, with_heading: bool) -> list[str]:
        heading = f"## {markdown_text(section.heading)}" if with_heading and section.heading else ""
        return [heading, *map(self.block, section.blocks)]

    def block(self, block: Block) -> str:
        match block:
            case Claim():
                return self.claim(block)
            case Entries():
                return _bullets(map(self._entry, block.entries))
            case Remark():
                return ("### " if block.style == "heading" else "") + markdown_text(block.text)
            case Remarks():
                return _bullets(map(markdown_text, block.texts))
            case Excerpt():
                return f"> {markdown_text(block.text)}\n>\n> — {markdown_text(block.by)}{self._cites([block.source])}"
            case SourceList():
                return _bullets(markdown_text(_listed(each)) + self._cites([each]) for each in block.sources)
            case KeyFigures():
                return _bullets(
                    markdown_text(f"{each.label}: {each.value} ({each.note})") + self._cites([each.source])
                    for each in block.figures
                )
            case Table():
                parts = [markdown_text(block.caption), self._grid(block), markdown_text(block.note)]
                return "\n\n".join(filter(None, parts))
            case Plot():
                return ""

    def claim(self, claim: Claim) -> str:
        lead = markdown_text(claim.marked(self.mark, end=claim.lead_end))
        parts = [
            f"**{lead}**" if lead else "",
            f"`{claim.chip.symbol} {words.change(claim.chip.change)}`" if claim.chip else "",
            markdown_text(claim.marked(self.mark, start=claim.lead_end)),
        ]
        return " ".join(filter(None, parts)) + self._cites(claim.sources)

    def _entry(self, entry: Entry) -> str:
        tags = "; ".join(tag.text for tag in entry.tags if not tag.url)
        parts = [
            f"**{markdown_text(entry.label)}**" if entry.label else "",
            self.claim(entry.claim).strip(),
            markdown_text(entry.remark),
            f"({markdown_text(tags)})" if tags else "",
        ]
        return " ".join(filter(None, parts))

    def _cites(self, sources: Iterable[Citation]) -> str:
        return "".join(
            f" {markdown_link(f'[{note.number}]', note.source.url)}" if self.links else f" [{note.number}]"
            for note in self.footnotes.cite(sources)
        )

    def _grid(self, table: Table) -> str:
        headings = [markdown_text(text) + self._cites(sources) for text, sources in table.columns]
        rows = [headings, *([markdown_text(cell) for cell in row] for row in table.rows)]
        first, *others = (max(3, *map(len, column)) for column in zip(*rows, strict=True))
        rows.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
        padded = ([row[0].ljust(first), *map(str.rjust, row[1:], others)] for row in rows)
        return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _listed(source: Citation) -> str:
    """A filing's title already has its date."""
    return f"{source.title} ({source.origin(hour=False)})" if source.item_id else source.title


def _footnote(note: Footnote, by_the_day: bool) -> str:
    source, origin = note.source, markdown_text(note.source.origin(hour=not by_the_day))
    quoted = [f"“{markdown_text(text)}”" for text in note.quotations]
    parts = [f"{note.number}.", markdown_link(source.title, source.url), f"({origin})" if origin else "", *quoted]
    return " ".join(filter(None, parts))
