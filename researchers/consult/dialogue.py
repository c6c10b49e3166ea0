"""A message after another is a reply, a follow-up or a fresh start. A follow-up fills some slots and keeps the rest."""

from dataclasses import dataclass, replace

from dateutil.relativedelta import relativedelta

from research.core.calendar import calendar_for
from research.facts import Facts, Of, Timing, Unit
from research.language.periods import Frame, Period
from research.language.reading import Tag
from research.language.spellings import name_key
from research.language.tokens import words
from research.language.vocabulary import is_reserved
from research.reports.claims import Claim
from researchers.consult.agents import QUOTING, Agent, Cause
from researchers.consult.asks import Ask, AskWords, Wording, ask_phrases
from researchers.consult.implied import with_its_subject
from researchers.consult.models import Exchange
from researchers.consult.question import Question
from researchers.consult.reader import read_question
from researchers.consult.routing import Choice, route
from researchers.consult.shapes import Answer
from researchers.consult.slots import filled, period_slot, words_in
from researchers.consult.tasks import tasks_in

_ALL = frozenset("both combined combine all together everything compare compared each yes yeah yep sure".split())
_PLACES = ("first 1 1st former", "second 2 2nd latter", "third 3 3rd", "fourth 4 4th", "fifth 5 5th")
_FISCAL = {Agent.STATEMENTS, Agent.CALL}
_IDLE = {Ask.CONTINUES, Ask.FILLER, Ask.IT}
# With only these, a message asks for the last answer in another form.
_OF_A_FORM = {Ask.IN_MONEY, Ask.IN_PERCENT, Ask.SHARE_OF, Ask.COUNT, Ask.WHEN, Ask.RANK, Ask.DIVIDENDS, Ask.TOGETHER}
_OF_ONE_HOLDING = "much cost weight paid pay entry that there position unrealized unrealised gain stake"


@dataclass(frozen=True)
class Understood:
    question: str  # It stands by itself, so it can be pinned or studied.
    chosen: tuple[Agent, ...] = ()
    book: str = ""


def understand(message: str, previous: Exchange | None, facts: Facts) -> Understood:
    new = read_question(_with_its_unit(message, previous, facts) if previous else message, facts)
    turn = _Turn(new, read_question(previous.question, facts), previous, facts) if previous else None
    understood = turn and (turn.as_choice() or turn.as_follow_up())
    return understood or Understood(with_its_subject(new, facts) or message)


def _with_its_unit(message: str, previous: Exchange, facts: Facts) -> str:
    """After a question on a quarter, "the one before" is the quarter before."""
    if not any(f"the one {side}" in message for side in ("before", "after")):
        return message
    units = [each.unit or "day" for each in read_question(previous.question, facts).periods]
    return message.replace("the one ", f"the {units[0]} ") if units else message


@dataclass(frozen=True)
class _Turn:
    new: Question
    last: Question
    previous: Exchange
    facts: Facts

    @property
    def _chosen(self) -> tuple[Agent, ...]:
        """The user's pick is remembered while the desk asks about something else."""
        agents = tuple(map(Agent, self.previous.agents))
        return agents if self.previous.cause or len(agents) > 1 else ()

    def as_choice(self) -> Understood | None:
        choices, last = [Choice.model_validate(each) for each in self.previous.choices], self.last
        if not choices or not (choice := self._picked(choices)):
            return None
        match self.previous.cause:
            case Cause.WHICH_BOOK:
                return Understood(last.text, book=choice.value)
            case Cause.WHICH_COMPANY:
                doubted = [each for each in last.named if each.text == self.previous.doubt] or last.named[:1]
                return Understood(filled(last, doubted, f"${choice.value}"), self._chosen)  # That listing exactly.
            case Cause.SEVERAL_COMPANIES:
                text = filled(last, last.listings, choice.value) if choice.value else f"Compare: {last.text}"
                return Understood(text, self._chosen)
        picked = [choice] if choice.value else choices[:-1]
        return Understood(last.text, tuple(Agent(each.value) for each in picked))

    def _picked(self, choices: list[Choice]) -> Choice | None:
        typed = [word for word in words(self.new.text) if word not in ("the", "one", "please", "pls", "number")]
        key, tasks = name_key("".join(typed)), tasks_in(self.new)
        if exact := [
            each for each in choices if name_key(self.new.text) in (name_key(each.label), name_key(each.value))
        ]:
            return exact[0]
        if not choices[-1].value and _ALL.intersection(typed) and not self.new.named:
            return choices[-1]
        fitting = [each for each in choices if len(key) > 2 and key in name_key(each.label)]
        fitting += [each for place, each in zip(_PLACES, choices, strict=False) if key in place.split()]
        if self.previous.cause == Cause.TWO_TASKS and not self.new.named:
            fitting += [each for each in choices if each.value in tasks]
        return fitting[0] if fitting and all(each == fitting[0] for each in fitting) else None

    def as_follow_up(self) -> Understood | None:
        new = self.new
        if new.has(Ask.EVERYDAY):
            return None
        if new.has(Ask.WHY) and not (new.named or new.unread or new.metrics or tasks_in(new)):
            return self._why()
        if text := self._in_another_form() or self._as_a_change() or self._from_another_firm():
            return Understood(text, self._chosen)
        if self.previous.cause == Cause.NO_COMPANY and not new.metrics and (name := self._bare_name()):
            return Understood(filled(self.last, [], name), self._chosen)
        is_a_rival = new.has(Ask.COMPARE) and len(new.listings) == 1 and not new.metrics and not new.is_ours
        is_own_task = (tasks_in(new) or (new.metrics and not new.named)) and not self._only_fills_slots()
        if (is_own_task or new.has(Ask.ADVICE, Ask.FORECAST)) and not is_a_rival:
            return self._new_task()
        return self._same_task()

    def _in_another_form(self) -> str:
        """ "In dollars?", "when was that?", "and the second?", "by how much?" and "what if it rises?"."""
        new, last = self.new, self.last
        asks, ways = {each.ask for each in new.asked} - _IDLE, new.tagged(Tag.DIRECTION)
        if self.previous.cause or new.listings or new.periods or new.firm_metrics or new.unread:
            return ""
        if new.tagged(Tag.FIGURE) and not new.has(Ask.RANK):
            return ""
        if ways and last.is_a_what_if and asks <= {Ask.SUPPOSE}:
            return filled(last, last.tagged(Tag.DIRECTION)[:1], ways[0].text, "")
        if new.has(Ask.RANK) and (ends := last.where(Ask.MOST, Ask.LEAST)[:1]):
            place = next(word for word in (*(each.split()[0] for each in _PLACES), "") if not word or new.says(word))
            end = words_in(last, ends)
            return filled(last, [*last.where(Ask.RANK), *ends], f"{place or 'second'} {end}")
        if ways or not asks <= _OF_A_FORM or (new.named and not last.is_ours):
            return ""
        if new.has(Ask.WHEN):
            return f"When was: {last.text}"
        if new.unit:
            said = last.where(Ask.IN_MONEY, Ask.IN_PERCENT)[:1]
            return filled(last, said, "dollars" if new.unit is Unit.MONEY else "percent", "in")
        if asks:
            return filled(last, [], words_in(new, new.where(*asks)), "")
        return last.text if new.says("much", "far") and not new.metrics else ""

    def _as_a_change(self) -> str:
        """After a filed figure, "how much is that up on a year ago?" is about the figure and not the share."""
        new, last = self.new, self.last
        if tasks_in(last) != [Agent.STATEMENTS] or new.named or new.firm_metrics or new.unread or new.says("stock"):
            return ""
        steps = [each for each in new.tagged(Tag.PERIOD) if each.value.frame is Frame.EARLIER]
        is_a_change = new.tagged(Tag.DIRECTION) or new.has(Ask.COMPARE) or new.says("change*")
        if not is_a_change or new.has(Ask.WHY):
            return ""
        if len(steps) < len(new.periods):
            other = words_in(new, new.tagged(Tag.PERIOD))
            return filled(last, [], other, "compared with") if new.has(Ask.COMPARE) and last.periods else ""
        basis = "quarter on quarter" if steps and steps[0].value.unit == "quarter" else "year on year"
        return filled(last, [], f"growth {basis}", "")

    def _from_another_firm(self) -> str:
        """By itself, "and UBS?" names a company."""
        new, last = self.new, self.last
        firms = [AskWords(*each) for each in Wording(new.text).find(ask_phrases()) if each[0] is Ask.FIRM]
        if not firms or not last.has(Ask.FIRM, Ask.RATINGS) or new.has(Ask.FIRM) or new.firm_metrics:
            return ""
        if new.has(Ask.RATINGS) or not last.has(Ask.FIRM):
            return (
                f"{words_in(new, firms)} rating and target on {words_in(last, last.listings)}" if last.listings else ""
            )
        return filled(last, last.where(Ask.FIRM), words_in(new, firms))

    def _only_fills_slots(self) -> bool:
        """ "And last quarter?" and "what about today?" name no task, whatever they would ask for alone."""
        new = self.new
        asks = {each.ask for each in new.asked} - {Ask.CONTINUES, Ask.FILLER, Ask.MOST, Ask.LEAST, Ask.SUPPOSE}
        asks -= {Ask.IN_MONEY, Ask.IN_PERCENT, *[Ask.IT] * bool(new.listings)}
        if new.tagged(Tag.FIGURE) and (self.last.is_a_what_if or self.last.has(Ask.TRADE)):
            return not new.firm_metrics
        if self._is_a_topic():
            return True
        is_same_kind = asks <= {Ask.OURS, Ask.HOLDINGS} and self.last.is_ours and new.has(Ask.CONTINUES)
        return (not asks or is_same_kind) and not (new.metrics or new.unread or new.tagged(Tag.DIRECTION))

    def _is_a_topic(self) -> bool:
        """ "What about margins?" after a question on a call is still about the call."""
        new, was = self.new, set(tasks_in(self.last))
        is_bare = all(each.ask in (Ask.CONTINUES, Ask.FILLER) for each in new.asked) and new.has(Ask.CONTINUES)
        is_word = new.unread and not new.firm_metrics
        return bool(is_bare and (is_word or (new.firm_metrics and self.last.has(Ask.SAID) and was <= set(QUOTING))))

    def _why(self) -> Understood | None:
        last = self.last
        whose = words_in(last, last.listings[:1] or last.named) if last.named else "my book"
        whose = whose if last.listings else self._leader() or whose
        when = " ".join(words_in(each, slot) for each in (self.new, last)[::-1] if (slot := period_slot(each)))
        if Agent.STATEMENTS in tasks_in(last) and last.firm_metrics:
            return Understood(f"What did {whose} say about {words_in(last, last.firm_metrics)} {when}".strip() + "?")
        return Understood(f"Why did {whose} move {when}".strip() + "?") if last.named or last.is_ours else None

    def _new_task(self) -> Understood | None:
        """It keeps the subject, and the period too where that suits it."""
        new, last = self.new, self.last
        tasks, earlier = set(tasks_in(new)), set(tasks_in(last))
        is_whole = new.named and not (new.has(Ask.CONTINUES) or new.says("that", "then", "same"))
        if is_whole and (new.listings or not new.has(Ask.IT)):
            return None
        refers_back = new.has(Ask.IT) or new.says("that", "then", "this")
        leader = self._leader() if new.has(Ask.IT) and (not last.listings or last.has(Ask.WHICH)) else ""
        if not leader and not last.listings and last.has(Ask.MOST, Ask.LEAST) and _is_of_one_holding(new):
            leader = self._leader()
        is_of_the_book = new.named and not (new.has(Ask.IT) or new.says("that"))
        if not new.listings and not is_of_the_book and (leader or self._needs_the_subject()):
            whose = leader or " vs ".join(each.text for each in last.listings) or "my book"
            if last.is_ours and whose != "my book" and not new.is_ours and _is_of_a_position(new):
                whose = f"my {whose}"
            if last.has(Ask.FIRM) and new.has(Ask.RATINGS) and not new.says("consensus", "street", "mean", "average"):
                whose += f" from {words_in(last, last.where(Ask.FIRM))}"
            pronouns = [
                each for each in new.where(Ask.IT) if new.text[each.start : each.end].casefold() in ("it", "they")
            ]
            new = read_question(filled(new, pronouns[:1], whose), self.facts)
        elif not new.named and not (new.is_ours and (new.has(Ask.CONTINUES) or refers_back or _is_of_a_move(new))):
            return None
        tasks = set(tasks_in(new)) or tasks
        if new.says("since") and new.says("then", "that") and (dated := last.tagged(Tag.PERIOD)):
            then = [each for each in new.parts if each.word in ("then", "that")][-1:]
            return Understood(filled(new, then, dated[0].text))
        is_fiscal = tasks | earlier <= _FISCAL and not new.has(Ask.WHEN, Ask.GUIDANCE, Ask.HISTORY)
        is_over_time = tasks | earlier <= {Agent.MARKET, Agent.PORTFOLIO, Agent.NEWS} and (
            new.has(Ask.WHY, Ask.COMPARE)
            or (new.has(Ask.MOST, Ask.LEAST, Ask.WHICH) and (_is_of_a_move(new) or not new.is_ours))
            or (new.says("that", "then") and (_is_of_a_move(new) or not new.is_ours))
            or (tasks == earlier and (new.has(Ask.CONTINUES) or bool(new.metrics)) and _is_over_time(new))
            or (new.has(Ask.IT) and new.is_ours and _is_of_a_move(new) and _is_of_a_move(last))
        )
        is_dated = new.periods or new.says("now", "latest", "current*", "recent") or _is_of_the_price(new)
        if (is_fiscal or is_over_time) and not is_dated and (slot := period_slot(last)):
            return Understood(filled(new, [], words_in(last, slot), ""))
        return Understood(new.text)

    def _leader(self) -> str:
        """After "my biggest position", "it" is the name that the answer gave."""
        blocks = Answer.model_validate(self.previous.answer).blocks() if self.previous.answer else ()
        first = next((each for each in blocks if isinstance(each, Claim)), None)
        return first.symbols[0] if first and len(first.symbols) == 1 else ""

    def _needs_the_subject(self) -> bool:
        new, last = self.new, self.last
        companies = [each for each in last.listings if each.mention and not each.mention.symbol.startswith("^")]
        if not last.listings or (last.is_ours and not companies):
            return last.is_ours and not new.is_ours
        if new.is_ours or new.has(Ask.ADVICE):
            return new.has(Ask.IT, Ask.ADVICE) or _is_of_one_holding(new)
        return route(new, self.facts).cause in (Cause.NO_COMPANY, Cause.OFF_TOPIC, Cause.OPINION)

    def _same_task(self) -> Understood | None:
        new, merged = self.new, self.last
        is_asked_for = self.previous.cause in (Cause.NO_COMPANY, Cause.WHICH_COMPANY, Cause.SEVERAL_COMPANIES)
        is_continued = new.has(Ask.CONTINUES, Ask.COMPARE) or is_asked_for
        if (new.named and new.periods and not is_continued) or (new.unread and not self._is_a_topic()):
            name = self._bare_name() if is_asked_for else ""
            return Understood(filled(merged, merged.listings, name), self._chosen) if name else None
        for fill in (self._subject, self._period, self._size, self._end, self._topic):
            if text := fill(merged):
                merged = read_question(text, self.facts)
        return Understood(merged.text, self._chosen) if merged is not self.last else None

    def _bare_name(self) -> str:
        """Asked for a company, a person may type a name that is also a word."""
        typed = words(self.new.text)
        is_name = len(typed) < 4 and all(each.isalpha() and not is_reserved(each) for each in typed)
        name = self.new.text.strip(".!? ")
        return "" if not is_name else name.title() if name.islower() else name

    def _subject(self, last: Question) -> str:
        new = self.new
        if not new.named:
            return ""
        names = " vs ".join(each.text for each in new.named)
        if new.has(Ask.COMPARE) and len(new.named) == 1:
            rivals = last.listings if last.is_ours and last.has(Ask.COMPARE) else last.listings[1:]
            return filled(last, rivals, names, "vs")
        if len(new.named) == 1 and len(last.listings) > 1 and not self.previous.cause:
            return filled(last, last.listings[1:], names)
        groups = [each for each in last.named if each.subject and each.subject.is_group]
        return filled(last, last.listings or groups, names, "on" if last.is_ours else "for")

    def _period(self, last: Question) -> str:
        if not (slot := period_slot(self.new)):
            return ""
        asked, typed, before = self.new.periods[:1], words_in(self.new, slot), last.tagged(Tag.PERIOD)[:1]
        year = before[0].value.start.year if before and before[0].value.start else None
        year = (before[0].value.year or year) if before else None
        is_year_typed = bool(before and year and (str(year) in before[0].text or before[0].value.year))
        is_a_step = bool(asked) and asked[0].frame in (Frame.EARLIER, Frame.AHEAD) and asked[0].unit == "day"
        if is_a_step and before and before[0].value.frame is Frame.DAY:
            step = asked[0].count * (1 if asked[0].frame is Frame.AHEAD else -1)
            typed = f"on {Period.on(calendar_for().shift(before[0].value.end, step)).label}"
        elif asked and asked[0].frame in (Frame.EARLIER, Frame.AHEAD):
            typed = self._stepped(asked[0], last) or typed
        elif (
            asked
            and is_year_typed
            and asked[0].frame is Frame.YEAR
            and before[0].value.quarters
            and not asked[0].fiscal
        ):
            typed = f"in {replace(before[0].value, year=asked[0].year).label}" if asked[0].year else typed
        elif asked and is_year_typed and _lacks_a_year(asked[0], typed):
            typed += f" {'FY' * bool(before[0].value.fiscal and asked[0].quarters)}{year}"
        is_alike = bool(asked and before) and asked[0].frame is before[0].value.frame and slot[0].tag is Tag.PERIOD
        old = last.tagged(Tag.PERIOD) if is_alike else period_slot(last)
        return filled(last, old or last.where(Ask.VAGUE), typed, "")

    def _stepped(self, step: Period, last: Question) -> str:
        """The period that "and the year before?" or "the month after?" means, counted from that of the last answer."""
        count = step.count if step.frame is Frame.EARLIER else -step.count
        months = [each.start for each in last.periods if each.frame is Frame.DAYS and each.unit == step.unit == "month"]
        if months and months[0]:
            return f"in {months[0] - relativedelta(months=count):%B %Y}"
        if step.unit not in ("year", "quarter") or (step.frame is Frame.AHEAD and not last.periods):
            return ""
        answered = Answer.model_validate(self.previous.answer).period if self.previous.answer else ""
        known = [*last.periods, *read_question(answered, self.facts).periods]
        if not (period := next((each for each in known if each.year), None)) or not period.year:
            return ""
        if step.unit == "year":
            return f"in {replace(period, year=period.year - count).label}"
        year, quarter = divmod(4 * period.year + (period.quarters or (1,))[0] - 1 - count, 4)
        return f"in {replace(period, frame=Frame.QUARTER, year=year, quarters=(quarter + 1,)).label}"

    def _size(self, last: Question) -> str:
        new, old = self.new.tagged(Tag.FIGURE)[:1], last.tagged(Tag.FIGURE)[:1]
        if not (new and old):
            return ""
        ways, was = self.new.tagged(Tag.DIRECTION), last.tagged(Tag.DIRECTION)
        return (
            filled(last, [*was[-1:], *old], f"{ways[0].text} {new[0].text}")
            if ways and was
            else filled(last, old, new[0].text)
        )

    def _end(self, last: Question) -> str:
        new, old = (each.where(Ask.MOST, Ask.LEAST) for each in (self.new, last))
        return filled(last, old, words_in(self.new, new)) if new and old else ""

    def _topic(self, last: Question) -> str:
        if not self._is_a_topic() or not (topic := [*self.new.unread, *self.new.firm_metrics]):
            return ""
        is_quoted = set(tasks_in(last)) <= set(QUOTING)
        old = [*last.unread, *last.firm_metrics] if is_quoted else last.unread
        groups = [each for each in last.named if each.subject and each.subject.is_group]
        return filled(last, old or groups, words_in(self.new, topic), "about" if is_quoted else "for")


def _lacks_a_year(period: Period, typed: str) -> bool:
    if period.year or not period.start or str(period.start.year) in typed or period.frame is Frame.TO_DATE:
        return False
    return bool(period.quarters) or f"{period.start:%b}".casefold() in typed.casefold()


def _is_of_a_move(question: Question) -> bool:
    is_a_change = any(meant[0].is_change for meant in question.metrics)
    is_said = question.has(Ask.PERFORMANCE, Ask.FELL) or question.says(
        "make", "made", "best", "worst", "help*", "contribut*"
    )
    return bool(is_a_change or is_said or question.tagged(Tag.DIRECTION))


def _is_over_time(question: Question) -> bool:
    """A holding's weight or cost is today's, whichever month's return was last asked about."""
    return not question.is_ours or _is_of_a_move(question) or not question.metrics


def _is_of_a_position(question: Question) -> bool:
    return any(Of.POSITION in each.of for meant in question.metrics for each in meant) or question.says("pay")


def _is_of_one_holding(question: Question) -> bool:
    is_said = question.has(Ask.SHARES, Ask.BREAKEVEN) or question.says(*_OF_ONE_HOLDING.split())
    is_of_all = question.says("cash", "total", "overall", "whole") or question.has(Ask.MOST, Ask.LEAST, Ask.WHICH)
    return is_said and not is_of_all


def _is_of_the_price(question: Question) -> bool:
    """A multiple is of today's close, whichever year's earnings were last asked about."""
    return any("facts" in meant[0].needs and meant[0].timing is Timing.AT for meant in question.metrics)
