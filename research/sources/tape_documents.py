"""A tape's documents.csv: filings, exhibits and transcripts as they were published, each in a file of its own."""

import gzip
import json
import zlib
from dataclasses import dataclass
from pathlib import Path

from research.core.clock import end_of
from research.sources import records, tape_rows
from research.sources.base import SourceError
from research.sources.tape_files import TapeRow
from research.sources.vendors.alphavantage import speeches_in
from research.sources.vendors.sec import MAX_BYTES

COLUMNS = "form,filing_date,path"


@dataclass(frozen=True)
class Listed:
    """A row. Its file is opened only when asked for."""

    filing: records.FilingRecord
    path: str
    period: tuple[int, int] | None  # A transcript's fiscal year and quarter.

    @property
    def exhibit(self) -> str:
        return self.filing.form if self.filing.form.startswith("EX-") else ""

    @property
    def is_filing(self) -> bool:
        return not self.exhibit and not self.period

    def document(self, folder: Path) -> records.DocumentRecord:
        return records.DocumentRecord(self._content(folder), self.filing.url, self.exhibit)

    def transcript(self, folder: Path, fiscal_year: int, quarter: int) -> records.TranscriptRecord:
        content = self._content(folder)
        try:
            text = content.decode("utf-8-sig")
            is_json = ".json" in Path(self.path).suffixes
            speeches = speeches_in(json.loads(text)["transcript"]) if is_json else (records.Speech("", "", text),)
        except (ValueError, LookupError, TypeError):
            raise SourceError(f"The tape's {self.path} is neither UTF-8 text nor Alpha Vantage's JSON.") from None
        return records.TranscriptRecord(fiscal_year, quarter, self.filing.accepted_at, speeches, self.filing.url)

    def _content(self, folder: Path) -> bytes:
        file = (folder / self.path).resolve()
        # The folder of documents may be a link, as when several tapes share one.
        if not any(file.is_relative_to(each.resolve()) for each in (folder, folder / "documents")):
            raise SourceError(f"The tape's documents.csv names {self.path}, which is outside the tape.")
        try:
            with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as opened:
                content = opened.read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise SourceError(f"The tape's {self.path} is missing or damaged.") from None
        if len(content) > MAX_BYTES:
            raise SourceError(f"The tape's {self.path} is over {MAX_BYTES // 10**6} MB.")
        return content


def listed(row: TapeRow) -> Listed:
    """Unlike EDGAR's stamps, the times here are what they say."""
    row["form"] = row["form"].upper()
    is_call = row["form"] == "TRANSCRIPT"
    if not is_call and not row["accession"]:
        raise ValueError("accession is empty, and only a transcript has none")
    at = row.instant("accepted_at") if row["accepted_at"] else end_of(row.day("filing_date"))
    period = (int(row.number("fiscal_year")), int(row.number("quarter"))) if is_call else None
    return Listed(tape_rows.filing(TapeRow(row | {"accepted_at": at.isoformat()})), row["path"], period)
