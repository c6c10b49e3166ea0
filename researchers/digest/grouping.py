"""Sort stories into topics. A story may belong to several, and each topic keeps the order of the source."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pydantic import Field

from research.core import words
from research.core.citation import Citation
from research.core.errors import RefusedError
from research.core.shapes import Shape
from research.core.text import fenced
from research.notes.keywords import Keywords, terms_of
from research.reports.claims import Notice
from research.reports.evidence import Evidence
from researchers.digest.drafts import prompt_named, story_line
from researchers.digest.plan import DigestPlan
from researchers.engine import budget
from researchers.engine.llm.types import ModelChoice
from researchers.engine.loop import Assignment, converse
from researchers.engine.models import Run
from researchers.engine.requests import preamble_bytes, room_in_bytes
from researchers.engine.work import report

# The whole prompt stays under 100,000 characters, with room for a repair. It is measured in bytes because that is
# how a request's cost is reserved: 90,000 Chinese characters would not fit a run's usual cap.
MAX_PROMPT_BYTES = 90_000
_SUMMARY_LENGTH = 240
_LEAST_TURNS_TO_WRITE = 2  # One note, and the merge.


class TopicGroup(Shape):
    topic: str | int = Field(description="The topic's reference, such as T1.")
    stories: list[str | int] = Field([], description="References, such as S12.")


class Groups(Shape):
    """Submit the stories that belong to each topic."""

    groups: list[TopicGroup]


def group_by_keyword(plan: DigestPlan, stories: list[Citation]) -> dict[str, list[Citation]]:
    terms = [terms_of(f"{story.title} {story.summary}") for story in stories]
    return {
        topic: [story for story, words in zip(stories, terms, strict=True) if keywords.match(words)]
        for topic, keywords in zip(plan.topics, map(Keywords, plan.topics), strict=True)
    }


def group_with_model(
    run: Run, choice: ModelChoice, plan: DigestPlan, stories: list[Citation]
) -> tuple[dict[str, list[Citation]], list[Notice]]:
    """With a notice for an answer of which nothing could be read, so that it does not pass for a quiet day."""
    evidence = Evidence()
    lines = {evidence.show(story): story_line(story, evidence, plan, _SUMMARY_LENGTH) for story in stories}
    listed = "\n".join(f"[T{number}] {topic}" for number, topic in enumerate(plan.topics, 1))
    head = Assignment(prompt_named("group"), f"Topics:\n{listed}\n\nStories:\n", "submit_groups", Groups)
    fixed = preamble_bytes(head.system + head.prompt + fenced(""), head.specs)
    # A server may cut a prompt that is longer than its window without a word, and those stories would be lost.
    size = min(MAX_PROMPT_BYTES, room_in_bytes(choice.window)) if choice.window else MAX_PROMPT_BYTES
    batches = list(_batches(lines, size - fixed))
    if batches and len(batches) + _LEAST_TURNS_TO_WRITE > (turns := budget.turns_left(run)):
        raise RefusedError(
            f"Sorting {words.count(len(stories), 'story', 'stories')} would leave nothing of the cap of "
            f"{words.count(turns, 'turn')} to write with. Shorten the window, or raise the turn cap in Settings."
        )
    chosen: set[tuple[str, str]] = set()
    notices = []
    for number, batch in enumerate(batches, 1):
        report(run, f"Sorting stories into topics, batch {number} of {len(batches)}")
        assignment = replace(
            head,
            prompt=head.prompt + fenced("\n".join(lines[ref] for ref in batch)),
            faults=partial(_faults, topics=plan.topics, batch=batch),
            task=f"group {number}",
        )
        submitted = converse(run, choice, assignment)
        chosen |= _pairs(submitted, plan.topics, batch)
        if _is_unreadable(submitted, plan.topics, batch):
            detail = (
                f"{words.count(len(batch), 'story', 'stories')} went unsorted: the model named only topics or stories "
                "that it was not shown. Try again, or use another model or the built-in Researcher."
            )
            notices.append(Notice(code="unsorted_stories", detail=detail))
    groups = {topic: [evidence.citations[ref] for ref in lines if (topic, ref) in chosen] for topic in plan.topics}
    return groups, notices


def _batches(lines: dict[str, str], room: int) -> Iterator[list[str]]:
    batch: list[str] = []
    used = 0
    for ref, line in lines.items():
        size = len(fenced(line).encode()) - len(fenced("")) + 1
        if batch and used + size > room:
            yield batch
            batch, used = [], 0
        batch.append(ref)
        used += size
    if batch:
        yield batch


def _reference(written: str | int, letter: str) -> str:
    return letter + str(written).strip("[] ").upper().removeprefix(letter)


def _topic_of(group: TopicGroup, topics: list[str]) -> str | None:
    """A model may give the topic itself in place of its reference."""
    by_reference = {f"T{number}": topic for number, topic in enumerate(topics, 1)}
    written = str(group.topic)
    alike = (topic for topic in sorted(topics, key=written.__ne__) if topic.casefold() == written.casefold())
    return by_reference.get(_reference(written.partition("]")[0], "T")) or next(alike, None)


def _pairs(submitted: Groups, topics: list[str], batch: list[str]) -> set[tuple[str, str]]:
    """Each topic with each of its stories, less any that the model was not shown."""
    return {
        (topic, ref)
        for group in submitted.groups
        if (topic := _topic_of(group, topics))
        for ref in {_reference(each, "S") for each in group.stories}.intersection(batch)
    }


def _is_unreadable(submitted: Groups, topics: list[str], batch: list[str]) -> bool:
    return any(group.stories for group in submitted.groups) and not _pairs(submitted, topics, batch)


def _faults(submitted: Groups, topics: list[str], batch: list[str]) -> list[str]:
    unknown = [str(group.topic)[:40] for group in submitted.groups if not _topic_of(group, topics)]
    if not unknown and _is_unreadable(submitted, topics, batch):
        return [f"None of those stories was shown. Use their references, such as {batch[0]}."]
    return [f"“{written}” is not one of the topics. Use its reference, such as T1." for written in unknown]
