"""Check the findings' prose, whoever wrote it, and lay them out as a section of the answer."""

from research.core import words
from research.reports.checker import Checker
from research.reports.claims import Notice
from research.reports.report import Block, Excerpt, Plot, Remark, Section, SourceList, Table
from researchers.consult.agents import Agent
from researchers.consult.findings import Findings


def checked_section(agent: Agent | None, about: str, found: Findings, checker: Checker) -> tuple[Section, list[Notice]]:
    """It opens with how the question was read, and with whatever of it was not used."""
    cited = found.evidence.citations
    reading = " · ".join(filter(None, [about, ", ".join(found.read_as), found.period]))
    blocks: list[Block] = [Remark(text=f"Read as: {reading}.", style="small")] if reading else []
    if found.unused:
        unused = words.listed(f"“{each}”" for each in found.unused)
        blocks.append(
            Remark(text=f"The desk could not use {unused}, so this may not be what you asked.", style="warning")
        )
    blocks += [Remark(text=text, style="warning") for text in found.caveats]
    blocks += [claim for claim in map(checker.check, found.claims) if claim.text]
    blocks += [claim for claim in map(checker.label, found.said_to_lack) if claim.text]
    checker.flag_suspicious()
    blocks += [Remark(text=text, style="warning") for text in found.lacks]
    blocks += [Excerpt(text=each.text, by=each.by, source=cited[each.ref]) for each in found.quoted]
    if found.listed:
        blocks.append(SourceList(sources=[cited[ref] for ref in dict.fromkeys(found.listed)]))
    if found.chart:
        blocks.append(Plot(chart=found.chart))
    for grid in found.grids:
        sources = [[cited[ref] for ref in refs] for refs in grid.refs]
        blocks.append(
            Table(caption=grid.caption, headings=grid.headings, rows=grid.rows, sources=sources, note=grid.note)
        )
    section = Section(heading=agent.label if agent else "Answer", note=found.period, key=agent or "", blocks=blocks)
    return section, checker.notices
