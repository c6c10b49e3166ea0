"""An answer as it is stored and shown: a report with a section from each specialist."""

from datetime import datetime

from research.core import words
from research.reports.as_markdown import as_markdown
from research.reports.report import Remark, Report
from researchers.consult.agents import Agent


class Answer(Report):
    as_of: datetime
    writer: str
    symbols: list[str]
    listings: list[str]  # Which listing each name was taken to be.

    @property
    def period(self) -> str:
        return "; ".join(dict.fromkeys(section.note for section in self.sections if section.note))

    @property
    def lacks_a_call(self) -> bool:
        blocks = (block for each in self.sections if each.key == Agent.CALL for block in each.blocks)
        return any(isinstance(block, Remark) and "upload" in block.text for block in blocks)

    def markdown(self) -> str:
        period = f"Period: {self.period}." if self.period else ""
        footer = [*self.listings, period, f"As of {words.moment(self.as_of, year=True)}.", f"Writer: {self.writer}."]
        return as_markdown(self, reply=True, footer=" ".join(footer))
