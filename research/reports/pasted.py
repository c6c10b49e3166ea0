"""Check prose from outside the desk: a broker's note, a chatbot's answer, or a sentence with the text that it cites."""

from datetime import timedelta

from research.companies.names import known_names
from research.core.citation import Citation
from research.core.errors import InputError
from research.core.text import one_line
from research.facts import Facts
from research.feed.models import Item
from research.language.tokens import sentences, stems
from research.reports.evidence import citation_of
from research.reports.judge import Grounds, Judged, judge
from research.reports.support.sources import CitedSource
from research.reports.support.terms import TermSentence

MAX_SENTENCE = 1_500
NEWS_LOOKED_BACK = timedelta(days=45)
_MOST_NEWS, _MOST_CANDIDATES = 1500, 6
_BULLETS = "-*•–#>"
_WRAPPED_FROM = 55  # A shorter line was ended by its writer.


def as_prose(text: str) -> str:
    """One paragraph or list item to a line, without Markdown's marks or a mail program's line breaks."""
    lines: list[str] = []
    is_open = False
    for raw in text.replace("**", "").splitlines():
        line = one_line(raw, len(raw) + 1)
        marker, _, rest = line.partition(" ")
        is_item = bool(rest) and (
            not marker.strip(_BULLETS) or (marker[:-1].isdigit() and len(marker) < 4 and marker[-1] in ".)")
        )
        if line and is_open and not is_item and (line[0].islower() or len(lines[-1]) >= _WRAPPED_FROM):
            lines[-1] += f" {line}"
        elif line:
            lines.append(rest if is_item else line)
        is_open = bool(line) and line[-1] not in ".!?:|。"
    return "\n".join(lines)


class PastedCheck:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.names = facts, known_names()
        self._news: dict[str, list[tuple[Item, set[str]]]] = {}

    def of(self, text: str, source: str = "") -> list[Judged]:
        """With no `source`, its events are looked for in the desk's own news."""
        if (longest := max(map(len, sentences(text)), default=0)) > MAX_SENTENCE:
            raise InputError(
                f"One sentence has {longest:,} characters. The check reads up to {MAX_SENTENCE:,}: split it."
            )
        if source.strip():
            cited = CitedSource(Citation(key="given", title="The source"), (source,), self.names)
            return judge(text, self.facts, self.names, Grounds(cited=[cited]))
        named = self.names.symbols_in(text)
        return judge(text, self.facts, self.names, Grounds(search=lambda sentence: self._search(sentence, named)))

    def _search(self, sentence: TermSentence, named: list[str]) -> list[CitedSource]:
        """The items on its companies that share most of its words. Among equals, the earliest could be a cause."""
        wanted, symbols = set(stems(sentence.text)), self.names.symbols_in(sentence.text) or named
        found = {item: len(wanted & said) for symbol in symbols[:3] for item, said in self._news_on(symbol)}
        best = sorted((item for item in found if found[item] > 1), key=lambda item: (-found[item], item.at))
        return [
            CitedSource(citation_of(item, item.symbols), (item.title, item.summary), self.names, is_uncited=True)
            for item in best[:_MOST_CANDIDATES]
        ]

    def _news_on(self, symbol: str) -> list[tuple[Item, set[str]]]:
        if symbol not in self._news:
            now = self.facts.now
            items = Item.objects.with_symbols().filter(mentions__instrument__symbol=symbol, suspicious=False)
            items = items.filter(at__gt=now - NEWS_LOOKED_BACK, at__lte=now).order_by("-at")[:_MOST_NEWS]
            self._news[symbol] = [(item, set(stems(f"{item.title} {item.summary}"))) for item in items]
        return self._news[symbol]
