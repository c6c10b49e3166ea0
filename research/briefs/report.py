"""A stored brief as a report."""

from datetime import datetime

from research.briefs.models import Brief, Idea, WatchItem
from research.briefs.reading import BriefContents, contents_of
from research.calls.models import Call
from research.core import words
from research.core.text import markdown_text
from research.reports.as_markdown import as_markdown
from research.reports.claims import Claim
from research.reports.report import Block, Entries, Entry, Remark, Report, Section, SmallPrint

NOT_ORDERS = "Ideas, not orders."
BUILTIN_LABEL = "the built-in Researcher, which uses no model: it states facts and gives no opinion"
BASELINE_RULE = (
    "Baseline Calls by a fixed rule, not forecasts: the 20-day trend carries on by half a normal five-day move. "
    "The probability is how often the name did that in the past year. Each cites that trend."
)
_CALL_TONES = {"hit": "on", "miss": "caution"}


def report_of(contents: BriefContents, now: datetime) -> Report:
    brief = contents.brief
    moved = [Entry(claim=contents.claim(point)) for point in contents.what_moved]
    matters = [
        *(Entry(claim=contents.claim(point)) for point in contents.why_it_matters),
        *(Entry(claim=contents.claim(point), label=f"Pinned: {point.pin}") for point in contents.pin_answers),
    ]
    watching = [_watch_entry(item, now) for item in contents.watching]
    ideas = [idea_entry(idea, contents) for idea in contents.ideas]
    for idea, entry in zip(contents.ideas, ideas, strict=True):
        url = f"/books/{brief.book_id}/decisions/?brief={brief.pk}&idea={idea.pk}"
        entry.tags.append(SmallPrint(text="Record a decision on this", url=url))
    calls = [_call_entry(call, contents, now) for call in contents.calls]
    rule = [Remark(text=BASELINE_RULE, style="small")] if calls and brief.is_builtin else []
    sections = [
        Section(heading="What moved", blocks=[_listed(moved, "Nothing reported.", "top-first")]),
        Section(heading="Why it matters for our book", blocks=[_listed(matters, "Nothing reported.")]),
        Section(heading="Watching", blocks=[_listed(watching, "Nothing to watch.")]),
        Section(heading="Ideas", blocks=[_listed(ideas, "No ideas today."), Remark(text=NOT_ORDERS, style="muted")]),
        Section(heading="Calls", blocks=[_listed(calls, "No Calls today."), *rule]),
    ]
    return Report(sections=sections, gaps=brief.gaps, warnings=brief.warnings)


def brief_as_markdown(brief: Brief, now: datetime) -> str:
    writer = BUILTIN_LABEL if brief.is_builtin else markdown_text(brief.writer)
    blocks = [
        f"# {markdown_text(brief.book.name)}: {brief.get_kind_display().lower()}",
        f"As of {words.moment(brief.as_of, year=True)}. Written by {writer}.",
        f"Focus: {markdown_text(brief.focus)}" if brief.focus else "",
        as_markdown(report_of(contents_of(brief), now)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def idea_entry(idea: Idea, contents: BriefContents) -> Entry:
    tags = [SmallPrint(text=words.count(idea.days, "session")), SmallPrint(text=f"conviction {idea.conviction:.2g}")]
    if idea.reverses:
        tags.append(SmallPrint(text=f"This reverses the last brief's “{idea.reverses.direction}”", tone="caution"))
    remark = f"Wrong if: {idea.invalidation}"
    return Entry(label=f"{idea}.", claim=contents.claim(idea), remark=remark, tags=tags, anchor=f"idea-{idea.pk}")


def _listed(entries: list[Entry], if_empty: str, style: str = "points") -> Block:
    return Entries(entries=entries, style=style) if entries else Remark(text=if_empty, style="muted")


def _watch_entry(item: WatchItem, now: datetime) -> Entry:
    tags = []
    if item.fired_at and item.state_at(now) == "fired":
        tags.append(SmallPrint(text=f"Fired {words.day(item.fired_at)}", tone="on", detail=item.fired_by))
    elif item.state_at(now) == "lapsed":
        tags.append(SmallPrint(text="Lapsed", tone="plain"))
    elif item.distance is not None:
        tags.append(SmallPrint(text=f"{words.percent(item.distance)} away"))
    return Entry(label=f"{item}:", claim=Claim(text=item.unlocks), tags=tags)


def _call_entry(call: Call, contents: BriefContents, now: datetime) -> Entry:
    odds = f"{words.percent(call.probability or 0, places=0)} likely, {words.percent(call.chance, places=0)} by chance"
    status, tags = call.status_at(now), []
    if status != "open":
        tags.append(SmallPrint(text=status.capitalize(), tone=_CALL_TONES.get(status, "plain")))
    if call.excluded:
        tags.append(SmallPrint(text=f"Not counted: {call.get_excluded_display()}"))
    sources = [contents.sources[call.source_id].citation] if call.source_id else []
    return Entry(label=f"{call}:", claim=Claim(text=f"{odds}, due {words.day(call.due)}.", sources=sources), tags=tags)
