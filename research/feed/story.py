"""A story as it stood at one instant."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from math import log2

from research.feed import publishers
from research.feed.models import Genre, Item, Kind, StoryItem, StoryKind
from research.feed.subjects import IN_SUMMARY, IN_TITLE
from research.feed.titles import COMPANY, IDEA, bare_title
from research.language.tokens import words

MAJOR = 2.0  # A weight that a holder would want to be told of at once.
_KIND_WEIGHTS = {
    StoryKind.RESULTS: 1.3, StoryKind.GUIDANCE: 1.3, StoryKind.LEGAL: 1.4, StoryKind.DEAL: 1.4, StoryKind.OUTAGE: 1.4,
    StoryKind.MANAGEMENT: 1.3, StoryKind.CAPITAL: 1.3, StoryKind.PRODUCT: 0.9, StoryKind.BUSINESS: 0.9,
    StoryKind.RATING: 0.8, StoryKind.OTHER: 0.7, StoryKind.PRICE: 0.4,
}  # fmt: skip
_VAGUE = (StoryKind.OTHER, StoryKind.PRICE)
_SILENCE = timedelta(hours=6)
_BILLIONS = frozenset("billion bln bn b trillion trln".split())
_COMMENT, _AGAIN = 0.25, 0.3  # What a column adds, and a publisher's second report, against a first report.


@dataclass(frozen=True)
class Story:
    id: int
    parts: list[StoryItem]  # Oldest first, with their items loaded.
    relevance: Mapping[int, dict[str, float]] = field(default_factory=dict)  # By item, then by symbol.
    usual: Mapping[str, float] = field(default_factory=dict)  # Headlines a day on each name.

    @property
    def items(self) -> list[Item]:
        return [part.item for part in self.parts]

    @cached_property
    def reports(self) -> list[StoryItem]:
        """Those that report the event, not comment on it."""
        return [part for part in self.parts if part.genre == Genre.NEWS and not part.item.suspicious]

    @property
    def is_event(self) -> bool:
        return bool(self.reports)

    @property
    def first_at(self) -> datetime:
        return (self.reports or self.parts)[0].item.at

    @property
    def last_at(self) -> datetime:
        return self.parts[-1].item.at

    @cached_property
    def main_wave(self) -> "Story":
        """Itself, unless twice as much came after a silence as before it. Then the first reports were only a rumour."""
        for before, after in reversed(list(pairwise(self.reports))):
            wave = self.between(before.item.at) if after.item.at - before.item.at > _SILENCE else None
            if wave and wave.voices >= 2 * (self.voices - wave.voices):
                return wave
        return self

    @cached_property
    def terms(self) -> Counter[str]:
        """In how many of its reports each is used."""
        return Counter(term for part in self.reports or self.parts for term in part.terms.split())

    @cached_property
    def kind(self) -> StoryKind:
        votes = Counter(part.kind for part in self.reports or self.parts)
        # Most titles on an event need not say what sort it is.
        kind = max(votes, key=lambda kind: votes[kind] * (0.3 if kind in _VAGUE else 1))
        return StoryKind(kind or StoryKind.OTHER)

    @property
    def label(self) -> str:
        return str(self.kind.label if self.is_event else Genre(self.parts[0].genre or Genre.OPINION).label)

    @cached_property
    def about(self) -> dict[str, float]:
        """How far each followed company is its subject, from 0 to 1, the main one first."""
        parts, totals = self.reports or self.parts, defaultdict[str, float](float)
        for part in parts:
            for symbol, relevance in self.relevance.get(part.pk, {}).items():
                totals[symbol] += relevance / len(parts) * (0.5 if relevance <= IN_SUMMARY else 1)
        return dict(sorted(totals.items(), key=lambda each: (-each[1], each[0])))

    @property
    def symbols(self) -> list[str]:
        """Those that its titles commonly name."""
        return [symbol for symbol, share in self.about.items() if share > 0.25]

    def is_led_by(self, symbol: str) -> bool:
        """Most of its titles name that company first. In "Boltworks' profit jumps as it sells Acme", Acme is not."""
        shares = [self.relevance.get(part.pk, {}).get(symbol) for part in self.reports]
        return shares.count(IN_TITLE) * 2 >= len(shares)

    def is_results_of(self, symbol: str) -> bool:
        return self.kind in (StoryKind.RESULTS, StoryKind.GUIDANCE) and self.is_led_by(symbol)

    @cached_property
    def best(self) -> list[StoryItem]:
        """The plainest and most typical report first."""
        parts = self.reports or self.parts
        return sorted(parts, key=lambda part: -self._merit(part, len(parts))) if len(parts) > 1 else parts

    @property
    def lead(self) -> Item:
        return self.best[0].item

    @property
    def headline(self) -> str:
        return bare_title(self.lead.title)

    @cached_property
    def denial(self) -> StoryItem | None:
        """The latest report that denies or corrects what came before it."""
        return next((part for part in reversed(self.reports[1:]) if part.is_denial), None)

    @cached_property
    def publishers(self) -> list[str]:
        """The original ones, each once: the lead's first."""
        named: dict[str, str] = {}
        for part in self.best:
            named.setdefault(publishers.identity(part.origin), part.origin or "an unnamed publisher")
        return list(named.values())

    @property
    def credit(self) -> str:
        """`CNBC and 6 more`."""
        return self.publishers[0] + (f" and {len(self.publishers) - 1} more" if len(self.publishers) > 1 else "")

    @cached_property
    def voices(self) -> float:
        """How many independent reports it has. Each further one from a publisher counts for less."""
        heard: dict[str, list[float]] = defaultdict(list)
        for part in self.parts:
            if not part.item.suspicious:
                heard[part.origin].append(_voice(part))
        return sum(
            voice * (0.6 if origin in publishers.PORTALS else _AGAIN) ** place
            for origin, voices in heard.items()
            for place, voice in enumerate(sorted(voices, reverse=True))
        )

    def breadth(self, symbol: str) -> float:
        """Against what an ordinary story on this name gets, so that a small company's one report can lead."""
        return self.voices / (0.8 + 0.45 * log2(1 + self.usual.get(symbol, 0)))

    def weight_for(self, symbol: str) -> float:
        """Of the event for a holder of this name, whatever the price has done. About 1 is worth a line."""
        if not self.is_event:
            return 0.0
        centrality = min(self.about.get(symbol, 0) / 0.8, 1)
        return float(self.breadth(symbol) ** 0.8 * self._gravity * centrality)

    @cached_property
    def _gravity(self) -> float:
        """By its kind. Billions at stake raise a slight kind, and a changed rating outweighs a new target."""
        weight = _KIND_WEIGHTS[self.kind]
        if self.kind == StoryKind.RATING:
            return weight * (1.4 if self.changes_a_rating else 1)
        said = (word.lstrip("0123456789.") for part in self.reports[:3] for word in words(part.item.title))
        return weight * (1.25 if weight < 1 and not _BILLIONS.isdisjoint(said) else 1)

    @property
    def changes_a_rating(self) -> bool:
        return self.is_event and ("+upgrade" in self.terms or "+downgrade" in self.terms)

    @cached_property
    def weight(self) -> float:
        return max(map(self.weight_for, self.about), default=self.voices**0.8 / 2 if self.is_event else 0.0)

    @property
    def is_major(self) -> bool:
        return self.weight >= MAJOR

    def between(self, start: datetime | None, end: datetime | None = None) -> "Story | None":
        """Only what was published after `start` and up to `end`; None if nothing was."""
        parts = [
            part for part in self.parts if (not start or start < part.item.at) and (not end or part.item.at <= end)
        ]
        return self if len(parts) == len(self.parts) else replace(self, parts=parts) if parts else None

    def on_the_move(self, change: Decimal) -> "Story | None":
        """Beside a fall, the titles that say why it fell, not those that say it beat the estimates."""
        agreeing = [part for part in self.parts if part.direction * change > 0]
        return replace(self, parts=agreeing) if agreeing else None

    def development_since(self, told_at: datetime) -> "Story | None":
        """What has come since, if it is a denial, or is widely reported and says something new."""
        before, after = self.between(None, told_at), self.between(told_at)
        if not before or not after or not after.is_event:
            return after if not before else None
        denials = [part for part in after.reports if part.is_denial]
        if denials and not any(part.is_denial for part in before.reports):
            return replace(self, parts=denials)
        is_new = any(
            after.terms[term] >= 2 and term[0] in (IDEA, COMPANY) for term in after.terms.keys() - before.terms
        )
        return after if after.voices >= before.voices * (0.75 if is_new else 2) and after.voices >= 2 else None

    def _merit(self, part: StoryItem, size: int) -> float:
        terms, title = part.terms.split(), bare_title(part.item.title)
        typical = sum(self.terms[term] - 1 for term in terms if term[0] != COMPANY) / size / max(len(terms), 6) ** 0.5
        subject = self.relevance.get(part.pk, {}).get(next(iter(self.about), ""), 0)
        plain = (part.kind == self.kind) * 0.3 - bool(part.direction) * 0.25 - part.is_denial * 0.6
        clutter = sum(title.count(mark) for mark in ":(—!;") * 0.15 + max(len(title) - 95, 35 - len(title), 0) / 80
        if part.item.kind == Kind.FILING or says_little(part):  # Another headline may say what happened.
            clutter += 1
        return float(typical + subject / 2 + plain - clutter + publishers.voice_of(part.origin) / 2)


def says_little(part: StoryItem) -> bool:
    """As "Acme reports results" or "Acme shares up 3% on May 6" do."""
    return sum(term[0] == IDEA or term[0].isalpha() for term in part.terms.split()) < 3


def _voice(part: StoryItem) -> float:
    if part.item.kind != Kind.HEADLINE:
        return part.item.importance * (0.5 if part.item.kind == Kind.RATING else 0.7)
    voice = publishers.voice_of(part.origin) * (1 if part.item.dated else 0.5)
    return voice if part.genre == Genre.NEWS else voice * _COMMENT
