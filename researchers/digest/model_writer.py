"""A model writes each topic's note, then merges the notes."""

from collections.abc import Sequence
from functools import partial

from pydantic import Field

from research.core.shapes import Shape
from research.core.text import fenced, one_line
from research.facts import Facts
from research.notes.folder import digest_path, topic_path
from research.notes.models import Note
from research.notes.wording import CHINESE, NoteLanguage, label_of
from research.reports.checker import Checker
from research.reports.drafts import DraftLine
from research.reports.evidence import Evidence
from researchers.digest.drafts import DigestDraft, NoteDraft, TopicNews, prompt_named, story_line
from researchers.digest.plan import DigestPlan
from researchers.digest.prose import NoteCheck, gives_levels
from researchers.digest.recall import Recall, earlier_notes, link_to, retold, same_day, search_notes
from researchers.engine.llm.types import ModelChoice
from researchers.engine.loop import TURNS_TO_SUBMIT, Assignment, UnusableError, converse
from researchers.engine.models import Run
from researchers.engine.second_reading import checked_twice
from researchers.engine.tool import Tool
from researchers.engine.tools.catalog import desk_tools
from researchers.engine.tools.context import ToolContext
from researchers.engine.tools.memory import recalled

MAX_SEARCHES = 3
_MOST_POINTS, _MOST_SECTIONS = 8, 24
_MERGED_LENGTH = 30_000  # Characters of notes in the digest's prompt, shared out between the topics.


class SubmittedNote(Shape):
    """Submit the topic's note."""

    title: str = Field("", description="What happened, in a few words.")
    description: str = Field("", description="One sentence.")
    today: list[DraftLine] = Field([], description="Up to six points on the stories, the most important first.")
    history: list[DraftLine] = Field([], description="Up to three points on what earlier notes add.")


class DigestSection(Shape):
    heading: str
    points: list[DraftLine] = []


class SubmittedDigest(Shape):
    """Submit the day's digest."""

    description: str = Field("", description="The day in one or two sentences.")
    sections: list[DigestSection] = Field(
        [], description="One for each topic, and one for what they share, if anything."
    )


def write_note(run: Run, choice: ModelChoice, news: TopicNews, plan: DigestPlan, turns: int) -> NoteDraft:
    searches = max(0, min(MAX_SEARCHES, turns - TURNS_TO_SUBMIT))
    context, path = ToolContext(plan.now), topic_path(news.topic, plan.day)
    evidence = context.evidence
    stories = "\n".join(story_line(story, evidence, plan) for story in news.latest)
    blocks = [
        f"Topic: {news.topic}\n{_setting(plan, news.wording)}\nTool calls allowed: {searches}.",
        f"The latest {len(news.latest)} of {len(news.stories)} stories:\n{fenced(stories)}",
        *(
            f"The last note on this topic, {link_to(note)}:\n{fenced(retold(note, evidence))}"
            for note in earlier_notes(news.topic, plan, 1)
        ),
        _replaced(same_day(path, plan), evidence),
    ]

    def review(submitted: SubmittedNote, checker: Checker) -> NoteDraft:
        prose = NoteCheck(checker, news.wording, path)
        title, description = prose.heading(submitted.title, 160), prose.heading(submitted.description, 500)
        today, history = (prose.lines(points[:_MOST_POINTS]) for points in (submitted.today, submitted.history))
        if not today and not description:
            raise UnusableError("The note says nothing. Give a description, and points under `today`.")
        title = title or label_of(news.topic, plan.day, news.wording)
        return NoteDraft(news, title, description or one_line(today[0].text, 300), today, history, prose.notices)

    checker = context.checker()
    assignment = Assignment(
        system=prompt_named("note"),
        prompt="\n\n".join(filter(None, blocks)),
        submit="submit_note",
        shape=SubmittedNote,
        tools=[Tool.of(search_notes, Recall(plan, evidence)), *desk_tools(context)] if searches else [],
        faults=lambda submitted: [notice.fault for notice in review(submitted, checker.afresh()).notices],
        task=f"topic {plan.topics.index(news.topic) + 1}: {one_line(news.topic, 40)}",
        max_tool_calls=searches,
        max_turns=turns,
    )
    return checked_twice(run, choice, checker, partial(review, converse(run, choice, assignment)))


def merge(
    run: Run, choice: ModelChoice, drafts: Sequence[NoteDraft], kept: Sequence[Note], plan: DigestPlan
) -> DigestDraft:
    """`kept` are the notes on other topics that an earlier run of the day wrote."""
    evidence, path = Evidence(), digest_path(plan.day, plan.wording)
    room = _MERGED_LENGTH // (len(drafts) + len(kept))
    notes = [(draft.news.topic, _retold_draft(draft, evidence, room)) for draft in drafts]
    notes += [(note.topic, retold(note, evidence, room)) for note in kept]
    blocks = [
        _setting(plan, plan.wording),
        *(f"The note on {topic}:\n{fenced(text)}" for topic, text in notes),
        _replaced(same_day(path, plan), evidence),
    ]

    def review(submitted: SubmittedDigest, checker: Checker) -> DigestDraft:
        prose = NoteCheck(checker, plan.wording, path)

        def allowed(text: str) -> str:
            if not gives_levels(text):
                return text
            # The warning is published too, so it does not repeat the level.
            prose.checker.warn("dropped_advice", "A sentence was removed: a digest names no level at which to trade.")
            return ""

        description, sections = prose.heading(allowed(submitted.description), 600), []
        for section in submitted.sections[:_MOST_SECTIONS]:
            if lines := prose.lines(point for point in section.points[:_MOST_POINTS] if allowed(point.text)):
                sections.append((prose.heading(allowed(section.heading), 120) or plan.wording.today, lines))
        if not sections and not description:
            raise UnusableError("The digest says nothing that may be published. Name no targets or entry points.")
        return DigestDraft(description or one_line(sections[0][1][0].text, 300), sections, prose.notices)

    checker = Checker(evidence, Facts(plan.now))
    assignment = Assignment(
        system=prompt_named("digest"),
        prompt="\n\n".join(filter(None, blocks)),
        submit="submit_digest",
        shape=SubmittedDigest,
        faults=lambda submitted: [notice.fault for notice in review(submitted, checker.afresh()).notices],
        task="merge",
    )
    return checked_twice(run, choice, checker, partial(review, converse(run, choice, assignment)))


def _setting(plan: DigestPlan, wording: NoteLanguage) -> str:
    language = "Chinese" if wording is CHINESE else "the language of the topic, or English where that is unclear"
    return f"{plan.window_in_words(wording)}\nWrite in {language}."


def _replaced(earlier: Note | None, evidence: Evidence) -> str:
    if earlier is None:
        return ""
    return f"Your version from earlier today, which this replaces:\n{fenced(retold(earlier, evidence, 6000))}"


def _retold_draft(draft: NoteDraft, evidence: Evidence, room: int) -> str:
    lines = [f"{draft.title}. {draft.description}"]
    for line in (*draft.today, *draft.history):
        if sum(map(len, lines)) + len(line.text) <= room:
            lines.append(f"- {line.text}" + "".join(f" [{evidence.show(story)}]" for story in line.sources))
    return recalled(evidence, f"The note on {draft.news.topic}", "\n".join(lines))
