"""Turn a plan, follow-ups and uncovered questions into tasks."""

from collections import Counter
from collections.abc import Iterable

from rapidfuzz import fuzz, utils

from researchers.deep.coverage import answered, share
from researchers.deep.drafts import PlannedTask
from researchers.deep.models import Study, Task, TaskState
from researchers.deep.outputs import FollowUp, PlannedQuestion, StudyBrief
from researchers.deep.vetting import wording

WORTHWHILE = 3  # The least priority, of 5, at which a follow-up is pursued.
_SAME_QUESTION = 97


def first_round(brief: StudyBrief, planned: list[PlannedTask]) -> list[PlannedTask]:
    """The tasks that serve a scope item, and one more for each item whose questions the plan left out."""
    scope, tasks = {item.id: item for item in brief.scope}, []
    for each in planned:
        if item := scope.get(each.scope.lower()):
            named = {key.lower() for key in each.questions}
            ids = [question.id for question in item.questions]
            questions = [key for key in ids if key in named] or ids
            goal = wording(each.goal, 400) or item.title
            tasks.append(PlannedTask(kind=each.kind, scope=item.id, goal=goal, questions=questions))
    return [*tasks, *_for_the_rest(brief, {key for task in tasks for key in task.questions})]


def open_follow_ups(brief: StudyBrief, tasks: Iterable[Task]) -> list[tuple[str, FollowUp]]:
    """Each with its scope item, best first: by priority, then by how little of that item is covered."""
    results = [(task.scope, task.read_result()) for task in tasks]
    done = answered(finding for _, result in results for finding in result.findings)
    covered = {item.id: share(item.questions, done) for item in brief.scope}
    raised = [(scope, each) for scope, result in results for each in result.follow_ups]
    raised.sort(key=lambda pair: (-pair[1].priority, covered[pair[0]]))
    asked, new = [question.text for question in brief.questions.values()], []
    for scope, each in raised:
        if all(fuzz.ratio(each.question, old, processor=utils.default_process) < _SAME_QUESTION for old in asked):
            asked.append(each.question)
            new.append((scope, each))
    return new


def next_round(study: Study, most_tasks: int) -> tuple[StudyBrief, list[PlannedTask]]:
    """The brief with the worthwhile follow-ups in it, and their tasks. No tasks once the study should stop.

    Those follow-ups count as open questions when coverage is set against its target, so enough of them earn a round.
    """
    brief, done, depth = study.read_brief(), answered(study.findings()), study.reach
    if study.iteration >= depth.rounds:
        return brief, []
    # Where there are turns for only some, the scope item that has had the fewest tasks goes first.
    tried = Counter(task.scope for task in study.tasks.exclude(status=TaskState.SKIPPED))
    tasks, grown = sorted(_for_the_rest(brief, done), key=lambda task: tried[task.scope]), brief.model_copy(deep=True)
    worthwhile = [pair for pair in open_follow_ups(brief, study.tasks.all()) if pair[1].priority >= WORTHWHILE]
    for scope, each in worthwhile[: max(1, most_tasks - len(tasks))]:
        question = PlannedQuestion(id=f"q{len(grown.questions) + 1}", text=each.question, round=study.iteration + 1)
        next(item for item in grown.scope if item.id == scope).questions.append(question)
        tasks.append(PlannedTask(kind=each.kind, scope=scope, goal=each.question, questions=[question.id]))
    return (brief, []) if share(grown.questions.values(), done) >= depth.target else (grown, tasks)


def add_tasks(study: Study, planned: list[PlannedTask]) -> None:
    numbers = Counter(study.tasks.values_list("kind", flat=True))
    for each in planned:
        numbers[each.kind] += 1
        study.tasks.create(key=f"{each.kind[0]}{numbers[each.kind]}", iteration=study.iteration, **dict(each))


def _for_the_rest(brief: StudyBrief, settled: set[str]) -> list[PlannedTask]:
    return [
        PlannedTask(kind="research", scope=item.id, goal=f"Find evidence on what is open: {item.title}", questions=ids)
        for item in brief.scope
        if (ids := [question.id for question in item.questions if question.id not in settled])
    ]
