"""Turn a model's sentences into Markdown: the desk's citation and figure checks, and the check of wikilinks."""

import re
from collections.abc import Iterable

from research.core.text import one_line
from research.notes.folder import notes_folder
from research.notes.links import WIKILINK, Link, existing_path
from research.notes.models import Note
from research.notes.wording import NoteLanguage
from research.reports.as_markdown import MarkdownWriter
from research.reports.checker import Checker
from research.reports.claims import Notice
from research.reports.drafts import DraftLine
from research.reports.footnotes import Footnotes
from research.reports.links import defanged
from researchers.digest.drafts import NoteLine

# While a sentence is checked, a good link stands as ⟦·· label⟧: its label is checked, and its path is not.
# The dots count the links, because a digit would be read as part of the sentence.
_HELD = re.compile(r"!*⟦(·+) ([^⟦⟧]*)⟧")
_MARKS = re.compile(r"⟦(?:·+ ?)?|⟧")
_ADVICE = re.compile(
    r"""(?ix) \b(price\s+targets?|target\s+prices?|targets?\s+(of|at|to|is)\s+\W?\d[\d,.]*(?![\d,.]*\s?(%|[a-z]+illion))
    | targets?\W+[$€£¥]\d[\d,.]*(?![\d,.]*\s?([a-z]+illion|[bm]n?\b))
    | [$€£¥][\d,.]+\s+target | entry\s+(points?|prices?|levels?|zones?)
    | \d+\s?%\s+(upside|downside) | (upside|downside)(\s+potential)?\s+of\s+\d
    | stop[\s-]loss | take[\s-]profits?\s+at | buy\s+(the|on)\s+(dips?|pullbacks?)
    | (buy|sell|short|enter|accumulate)(\s+\w+){0,2}\s+(at|below|above|under|near|around)\s+\W?\d)
    | 目标价 | 目标位 | 买点 | 卖点位 | 入场[点位价] | 止损 | 止盈
    | 建议(买入|卖出|建仓|加仓|减仓) | 逢低(买入|吸纳|布局)"""
)


def gives_levels(text: str) -> bool:
    """Whether text names a price target or a point at which to trade. A heuristic, behind the prompt's own rule."""
    return bool(_ADVICE.search(text))


class NoteCheck:
    """Checks one note or digest. `own_path` is its own file, to which it may not link."""

    def __init__(self, checker: Checker, wording: NoteLanguage, own_path: str) -> None:
        self.checker, self.wording, self.own_path = checker, wording, own_path

    @property
    def notices(self) -> list[Notice]:
        return [
            Notice(code=each.code, detail=_MARKS.sub("", each.detail), withheld=_MARKS.sub("", each.withheld))
            for each in self.checker.notices
        ]

    def lines(self, points: Iterable[DraftLine]) -> list[NoteLine]:
        return [line for line in map(self._line, points) if line.text]

    def heading(self, text: str, limit: int) -> str:
        """A title or a description: plain text, whose figures may come from any story that was shown."""
        unlinked = one_line(WIKILINK.sub(lambda found: Link.of(found).label, text), limit)
        marked = self.checker.label(unlinked, self.checker.evidence.citations).marked(self.wording.unverified)
        return re.sub(r"\[\[|\]\]", "", marked)

    def _line(self, point: DraftLine) -> NoteLine:
        paths: list[str] = []
        mark = self.wording.unverified

        def hold(found: re.Match[str]) -> str:
            link = Link.of(found)
            if not (path := self._path_of(link)):
                return link.label
            paths.append(path)
            return f"⟦{'·' * len(paths)} {link.label}⟧"

        def restore(found: re.Match[str]) -> str:
            return str(Link(paths[len(found[1]) - 1], found[2].replace("\\", "")))

        claim = self.checker.check(point.model_copy(update={"text": WIKILINK.sub(hold, _MARKS.sub("", point.text))}))
        # A note lists its stories as they were shown, and a citation takes its number from that list.
        writer = MarkdownWriter(Footnotes(self.checker.evidence.citations.values()), mark=mark, links=True)
        markdown = _MARKS.sub("", _HELD.sub(restore, writer.claim(claim)))
        return NoteLine(markdown, _MARKS.sub("", claim.marked(mark)).strip(), claim.sources)

    def _path_of(self, link: Link) -> str | None:
        path = existing_path(link.target, notes_folder())
        if (
            path
            and path != self.own_path
            and not Note.objects.files().filter(key=path, as_of__gt=self.checker.facts.now).exists()
        ):
            return path
        self.checker.warn("dropped_link", f"A link to “{defanged(link.target)}” was removed: it names no earlier note.")
        return None
