"""Set the limits and test the model. Only pages call the actions that change them: no token can raise a limit."""

from decimal import Decimal
from statistics import median
from typing import Annotated, Any

from django.contrib.auth.models import User
from django.db import transaction
from pydantic import Field

from desk.accounts import codes
from desk.actions.confirming import confirmed, logging_wrong_code
from desk.actions.runs import RunOut, run_out
from desk.jobs.queue import enqueue
from research.core import words
from research.core.errors import NotFoundError
from research.core.shapes import Exact, Shape
from researchers.briefing.least_cost import least_brief_cost
from researchers.engine import budget
from researchers.engine.changes import keep_limits, limit_changes, log_change
from researchers.engine.choice import current_model, model_in_use
from researchers.engine.llm.prices import cost_of, has_price
from researchers.engine.llm.types import Usage
from researchers.engine.models import ACTIVE, Limits, Run, SettingChange, State
from researchers.engine.runs import open_run
from researchers.engine.work import mark_interrupted

MOST_DOLLARS, MOST_TURNS = 100_000, 200
TYPICAL_BRIEF = Usage(input_tokens=10_000, output_tokens=3_000)
Dollars = Annotated[Decimal, Field(ge=0, le=MOST_DOLLARS, decimal_places=4)]


class NewLimits(Shape):
    daily_budget_usd: Dollars | None = None
    run_cap_usd: Dollars | None = None
    turn_cap: int | None = Field(None, ge=1, le=MOST_TURNS)


class LikelyCost(Shape):
    model: str
    cost_usd: Exact
    briefs: int = Field(description="How many of this model's briefs it is the median of. 0: it is an estimate.")


class BudgetOut(Shape):
    daily_budget_usd: Exact
    spent_today_usd: Exact
    run_cap_usd: Exact
    turn_cap: int
    is_spent: bool = Field(description="Whether there is too little for a brief by the chosen model now.")
    shortfall: str = Field(description="Which limit is too low, in a sentence. Empty unless `is_spent`.")


def set_limits(user: User, request: NewLimits, code: str = "") -> list[str]:
    """Lowering needs no code. Returns what changed."""
    wanted: dict[str, Any] = request.model_dump(exclude_none=True)
    with confirmed(user, code, lambda: limit_changes(budget.limits(), wanted)) as changed:
        keep_limits(wanted)
    return changed


def likely_brief_cost() -> LikelyCost:
    """The median of the model's last ten briefs. With under three, a typical brief at its price."""
    choice = current_model()
    briefs = Run.objects.filter(kind="brief", model=choice.id, status=State.DONE).order_by("-pk")
    latest = Run.objects.filter(pk__in=briefs[:10]).with_totals()
    costs = [run.cost_usd for run in latest]  # type: ignore[attr-defined]
    if len(costs) < 3:
        return LikelyCost(model=choice.id, cost_usd=cost_of(choice, TYPICAL_BRIEF), briefs=0)
    return LikelyCost(model=choice.id, cost_usd=round(median(costs), 8), briefs=len(costs))


def show_budget() -> BudgetOut:
    limits = budget.limits()
    shortfall = _shortfall(limits)
    return BudgetOut(
        daily_budget_usd=limits.daily_budget_usd,
        spent_today_usd=budget.spent_today(),
        run_cap_usd=limits.run_cap_usd,
        turn_cap=limits.turn_cap,
        is_spent=bool(shortfall),
        shortfall=shortfall,
    )


def _shortfall(limits: Limits) -> str:
    choice = model_in_use()
    if choice.is_builtin or not has_price(choice):  # With no price it is refused too, but not for want of money.
        return ""
    needed, left = least_brief_cost(choice), max(budget.left_today(), Decimal(0))
    needs = f"A brief by {choice.name} needs at least {words.price(needed)} to start"
    if needed > limits.run_cap_usd:
        return f"The cap per run is too low. {needs}, and the cap is {words.price(limits.run_cap_usd)}."
    if needed > limits.daily_budget_usd:
        return f"The daily budget is too low. {needs}, and the budget is {words.price(limits.daily_budget_usd)}."
    if needed > left:
        return f"Today's budget is spent until midnight in Chicago. {needs}, and {words.price(left)} is left."
    return ""


@transaction.atomic
def request_connection_test() -> RunOut:
    """Queue one small request to the saved model. While a test is under way, that one is returned."""
    budget.lock_limits()
    tests = Run.objects.filter(kind="connection")
    mark_interrupted(tests)
    return run_out(enqueue(tests.filter(status__in=ACTIVE).first() or open_run("connection", {})).pk)


def last_connection_test() -> Run | None:
    """None if the settings have changed since: it would say nothing about them."""
    tests = Run.objects.with_totals().filter(kind="connection", model=model_in_use().id)
    if change := SettingChange.objects.filter(refused=False).first():
        tests = tests.filter(created_at__gte=change.at)
    return tests.order_by("pk").last()


def start_enrolment(user: User, code: str) -> str:
    """A new secret for an authenticator. It counts only once `finish_enrolment` has seen a code from it."""
    with logging_wrong_code(user, "Setting up an authenticator"):
        return codes.new_secret(user, code)


def finish_enrolment(user: User, secret: str, code: str) -> None:
    proof = codes.proof_of(user)
    codes.enrol(user, secret, code)
    log_change(user.username, "Authenticator set up", proof if proof == "code" or user.has_usable_password() else "")


def reset_authenticator(username: str) -> None:
    """For the command line only: whoever has that has the data folder anyway."""
    if (user := User.objects.filter(username=username).first()) is None:
        raise NotFoundError(f"There is no account named “{username}”.")
    codes.forget_authenticator(user)
    log_change(username, "Authenticator forgotten, from the command line")
