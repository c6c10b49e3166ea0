"""The built-in writer. It also finishes a model's study that is told to report on what it has, at no cost."""

from dataclasses import dataclass

from research.companies.names import display_name
from research.core import words
from research.facts.catalog import all_metrics
from research.language.tokens import sentences
from research.reports.drafts import DraftLine
from research.reports.evidence import Evidence
from researchers.deep import drafts
from researchers.deep.builtin.agenda import DAYS_BACK, Agenda
from researchers.deep.builtin.answer import SubAnswer
from researchers.deep.builtin.inquiry import FIGURES, KINDS, SubQuestion
from researchers.deep.exhibits import COMPARED, HOLDINGS, Exhibits
from researchers.deep.models import Study, Task
from researchers.deep.outputs import SUMMARY_SENTENCES
from researchers.deep.recall import as_line
from researchers.deep.scope import MOST_COMPANIES, StudyScope, scope_of
from researchers.engine.tools.context import ToolContext

_MOST_OF_ONE_FINDING = 2
_NO_FIGURE = "The desk has no figure that answers this, only what was said and reported."


@dataclass
class BuiltinWriter:
    study: Study

    def _asked(self, context: ToolContext) -> StudyScope:
        return scope_of(self.study.query, context.facts, self.study.companies())

    def _inquiries(self, context: ToolContext, text: str = "", days_back: int = DAYS_BACK[0]) -> list[SubQuestion]:
        asked = scope_of(text, context.facts) if text else self._asked(context)
        return Agenda(asked, context, self.study.reach, days_back).inquiries()

    def survey(self, context: ToolContext, asked: StudyScope) -> drafts.ContextDraft:
        labels = [all_metrics()[key].label for key in asked.metrics]
        return drafts.ContextDraft(
            tags=[*asked.topics, *labels, *["price"] * asked.about_the_price, *sorted(asked.wants)]
        )

    def frame(self, evidence: Evidence) -> drafts.StudyBriefDraft:
        context, scope = self.study.context(), dict[str, list[str]]()
        for inquiry in self._inquiries(context):
            scope.setdefault(inquiry.section, []).append(inquiry.text)
        return drafts.StudyBriefDraft(
            goal=f"Set out the evidence on: {self.study.query}",
            assumptions=[_how_it_was_read(self._asked(context))],
            scope=[drafts.ScopeDraft(title=title, questions=texts) for title, texts in scope.items()],
        )

    def plan(self) -> drafts.PlanDraft:
        """One task a section, so that no story or quotation is used twice."""
        scope = self.study.read_brief().scope
        tasks = [
            drafts.PlannedTask(kind=KINDS.get(each.title, "data"), scope=each.id, goal=each.title) for each in scope
        ]
        return drafts.PlanDraft(tasks=tasks)

    def tasks_at_once(self) -> int:
        """It waits for no model, and one task at a time makes the result the same every time."""
        return 1

    def work(self, task: Task, context: ToolContext, turns: int) -> drafts.TaskDraft:
        days_back = DAYS_BACK[min(task.iteration, len(DAYS_BACK)) - 1]
        planned = {each.text: each for each in self._inquiries(context, days_back=days_back)}
        for source in (source for each in self.study.findings() for source in each.sources if source.item_id):
            context.evidence.show(source)  # An earlier round has told its story.
        questions, total = self.study.read_brief().questions, SubAnswer()
        for key in task.questions:
            text = questions[key].text
            answer = (planned.get(text) or self._nearest(context, text, task, days_back)).answer()
            total += SubAnswer([each.model_copy(update={"question": key}) for each in answer.findings], answer.gaps)
        return drafts.TaskDraft(findings=total.findings, gaps=list(dict.fromkeys(total.gaps)))

    def _nearest(self, context: ToolContext, text: str, task: Task, days_back: int) -> SubQuestion:
        """A saved question that is not on the agenda now is read as a question of its own."""
        inquiries = self._inquiries(context, text, days_back)
        return next((each for each in inquiries if KINDS[each.section] == task.kind), inquiries[0])

    def worth_trying(self, planned: list[drafts.PlannedTask]) -> list[drafts.PlannedTask]:
        """Only a search can give more the second time, by going further back than a question with no period needs."""
        if self.study.iteration >= len(DAYS_BACK) or self._asked(self.study.context()).periods:
            return []
        titles = {item.id: item.title for item in self.study.read_brief().scope}
        return [each for each in planned if KINDS.get(titles[each.scope]) in ("research", "overview")]

    def aggregate(self, evidence: Evidence) -> drafts.SynthesisDraft:
        """It weighs nothing, so it concludes nothing."""
        return drafts.SynthesisDraft(findings=[])

    def lay_out(self, evidence: Evidence, exhibits: Exhibits) -> drafts.LayoutDraft:
        """A chart or two of what was asked about, under the figures."""
        asked, tickers = self._asked(self.study.context()), self.study.tickers
        names = ["closes"] * asked.about_the_price + asked.fiscal_metrics[:1] + ["periods"] * bool(asked.fiscal_metrics)
        if len(tickers) > 1:
            shown = [COMPARED, *(f"{each}.periods" for each in tickers[:2] if asked.fiscal_metrics)]
        else:
            shown = [HOLDINGS, *(f"{each}.{name}" for each in tickers for name in names or ["closes"])]
        return drafts.LayoutDraft(
            sections=[
                drafts.SectionDraft(heading=item.title, scope=[item.id], exhibits=shown * (item.title == FIGURES))
                for item in self.study.read_brief().scope
            ]
        )

    def write(self, evidence: Evidence) -> drafts.ProseDraft:
        """The findings that bear most directly on the question, after word of what was not found if that is central."""
        questions, findings = self.study.read_brief().questions.values(), self.study.findings()
        found = {each.text: [finding for finding in findings if finding.question == each.id] for each in questions}
        context = self.study.context()
        planned = {each.text: each for each in self._inquiries(context) if each.text in found}
        told = {text: each.in_summary for text, each in planned.items()} | {
            text: 1 for text in found if text not in planned
        }
        concluded = {each.text for each in self.study.read_synthesis().findings}  # The summary lists those anyway.
        chosen = {each.text: each for text, count in told.items() for each in found[text][:count]}
        summary = [as_line(each, evidence) for text, each in chosen.items() if text not in concluded]
        central = next(iter(told))
        if not found[central]:
            summary.insert(0, _not_found(central, planned.get(central)))
        elif central in planned and planned[central].section != FIGURES and _asks_an_amount(self._asked(context)):
            summary.insert(0, DraftLine(text=_NO_FIGURE))
        return drafts.ProseDraft(summary=_fitting(summary))


def _fitting(lines: list[DraftLine]) -> list[DraftLine]:
    """The first, and each of the rest for which there is room. A quotation is whole, and other lines may be cut."""
    kept, room = list[DraftLine](), SUMMARY_SENTENCES
    for line in lines:
        said = sentences(line.text)
        if len(lines) > 1 and line.sources and "“" not in line.text:
            said = said[:_MOST_OF_ONE_FINDING]
        if len(said) <= room or not kept:
            kept.append(line if "“" in line.text else line.model_copy(update={"text": " ".join(said)}))
            room -= len(said)
    return kept


def _asks_an_amount(asked: StudyScope) -> bool:
    return asked.question.says("how") and asked.question.says("much", "many")


def _not_found(question: str, inquiry: SubQuestion | None) -> DraftLine:
    """The reason why a figure is missing costs nothing to work out again."""
    reasons = inquiry.answer().gaps if inquiry and inquiry.section == FIGURES else []
    return DraftLine(text=" ".join([f"The study could not answer this: {question}", *reasons[:1]]))


def _how_it_was_read(asked: StudyScope) -> str:
    names = [f"{display_name(each)} ({each})" for each in asked.companies]
    names += [asked.holding.name.lower()] if asked.holding and not asked.holding.symbol else []
    things = ["the share price"] * (asked.about_the_price and not asked.holding)
    things += [*(all_metrics()[key].label for key in asked.metrics), *(f"“{each}”" for each in asked.topics)]
    periods = words.listed(each.label for each in asked.periods) or "the latest figures and the last few months"
    parts = [words.listed(names) or "no company", words.listed([*things, *sorted(asked.wants)]), periods]
    limit = f" A study takes the first {MOST_COMPANIES} names." if len(asked.companies) == MOST_COMPANIES else ""
    return f"The question was read as: {'; '.join(filter(None, parts))}.{limit}"
