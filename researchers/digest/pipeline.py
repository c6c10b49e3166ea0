"""Gather, group, research, merge, publish."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

from pydantic import Field

from research.core import words
from research.core.errors import DeskError, RefusedError
from research.core.shapes import Shape
from research.core.text import one_line
from research.notes.folder import notes_folder
from research.notes.wording import ENGLISH
from research.reports.claims import Notice
from researchers.digest import builtin, model_writer
from researchers.digest.drafts import DigestDraft, NoteDraft, TopicNews
from researchers.digest.gather import gather
from researchers.digest.grouping import group_by_keyword, group_with_model
from researchers.digest.plan import DigestPlan, decision_time
from researchers.digest.publish import kept_notes, publish
from researchers.engine import budget
from researchers.engine.llm.types import ModelChoice
from researchers.engine.loop import TURNS_TO_SUBMIT
from researchers.engine.models import Run
from researchers.engine.runs import model_for
from researchers.engine.work import StoppedError, report


class DigestOutcome(Shape):
    status: Literal["completed", "skipped"]
    path: str | None = Field(None, description="The digest's file.")
    notes: list[str] = Field([], description="The files of the topic notes that this run wrote.")
    warnings: list[Notice] = []
    reason: str = Field("", description="Why it was skipped.")
    digest: int | None = Field(None, description="The digest's id.")
    stories: int = Field(description="How many were in the window, on any subject.")


def run_digest(run: Run) -> dict[str, Any]:
    """Params: a `Plan`."""
    choice, plan = model_for(run), DigestPlan.model_validate(run.params)
    decision_time(plan.now)  # A tape's clock may have gone back while this was queued.
    stories = gather(plan, partial(report, run))
    groups, misread = (
        (group_by_keyword(plan, stories), []) if choice.is_builtin else group_with_model(run, choice, plan, stories)
    )
    news = [TopicNews(topic, plan.wording_for(topic), found) for topic, found in groups.items() if found]
    if not news:
        reason = misread[0].detail if misread else _why_skipped(plan, len(stories))
        return DigestOutcome(status="skipped", reason=reason, warnings=misread, stories=len(stories)).model_dump()

    drafts, failures = _research(run, choice, plan, news)
    report(run, "Merging the notes")
    merged = _merge(run, choice, plan, drafts)
    report(run, "Publishing")
    quiet = [topic for topic, found in groups.items() if not found]
    digest, notes = publish(
        plan, run.model, drafts, replace(merged, notices=misread + failures + merged.notices), quiet
    )
    return DigestOutcome(
        status="completed",
        path=str(notes_folder() / digest.key),
        notes=[str(notes_folder() / note.key) for note in notes],
        warnings=list({each["detail"]: each for note in (digest, *notes) for each in note.warnings}.values()),
        digest=digest.pk,
        stories=len(stories),
    ).model_dump()


def _research(
    run: Run, choice: ModelChoice, plan: DigestPlan, news: list[TopicNews]
) -> tuple[list[NoteDraft], list[Notice]]:
    drafts, errors = [], {}
    for done, each in enumerate(news):
        report(run, f"Writing note {done + 1} of {len(news)}: {each.topic}")
        if choice.is_builtin:
            drafts.append(builtin.write_note(each, plan))
            continue
        try:
            drafts.append(model_writer.write_note(run, choice, each, plan, _turns_for(run, len(news) - done)))
        except StoppedError:
            raise
        except DeskError as error:
            errors[one_line(each.topic, 60)] = error
    if not drafts:
        last = list(errors.values())[-1]
        kind = RefusedError if isinstance(last, RefusedError) else DeskError
        raise kind(f"No topic's note could be written. {last}") from last
    return drafts, [
        Notice(code="topic_failed", detail=f"The note on {topic} could not be written. {error}")
        for topic, error in errors.items()
    ]


def _turns_for(run: Run, topics_left: int) -> int:
    """An equal share, so that the first topics cannot use up the turns of the last, or of the merge."""
    return max(1, (budget.turns_left(run) - TURNS_TO_SUBMIT) // topics_left)


def _merge(run: Run, choice: ModelChoice, plan: DigestPlan, drafts: list[NoteDraft]) -> DigestDraft:
    kept = kept_notes(plan, (each.news.topic for each in drafts))
    if choice.is_builtin:
        return builtin.merge(drafts, kept, plan)
    try:
        return model_writer.merge(run, choice, drafts, kept, plan)
    except StoppedError:
        raise
    except DeskError as error:
        # The notes are paid for, so they are published under a digest that says what happened.
        notice = Notice(code="merge_failed", detail=f"The notes could not be merged, so this only lists them. {error}")
        return DigestDraft(builtin.overview(drafts, kept, plan), [], [notice])


def _why_skipped(plan: DigestPlan, stories: int) -> str:
    window = f"from {plan.moment(plan.since, ENGLISH)} to {plan.moment(plan.now, ENGLISH)} ({plan.timezone})"
    if not stories:
        return f"The source has no stories at all {window}. Try a longer window."
    topics = words.listed(one_line(topic, 40) for topic in plan.topics)
    return f"No news on {topics} among the {ENGLISH.stories(stories)} {window}."
