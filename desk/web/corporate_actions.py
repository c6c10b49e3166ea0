"""Corporate actions on a symbol's page."""

from datetime import date, datetime
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from desk.actions.corporate_actions import SharesCorrection, set_shares
from research.market.models import ActionKind, CorporateAction, Instrument
from research.market.notices import actions_between, consequence, dividend_in_words, title

DIVIDENDS_SHOWN = 4


def symbol_context(instrument: Instrument, now: datetime) -> dict[str, Any]:
    actions = actions_between([instrument], date.min, date.max, now)[::-1]
    older = [action for action in actions if action.kind == ActionKind.DIVIDEND][DIVIDENDS_SHOWN:]
    return {
        "corporate_actions": [
            (action, _label(action, now), consequence(action)) for action in actions if action not in older
        ]
    }


def _label(action: CorporateAction, now: datetime) -> str:
    if action.amount:
        return f"Ex-dividend, {dividend_in_words(action)}"
    return title(action, past=action.effective_at <= now)


@require_POST
def correct_action(request: HttpRequest, symbol: str) -> HttpResponse:
    correction = SharesCorrection.model_validate(
        {"symbol": symbol, "day": request.POST.get("day"), "shares": request.POST.get("shares", "")}
    )
    messages.success(request, f"Quantities from before that day now convert {set_shares(correction).shares}.")
    return redirect("symbol", symbol)


urlpatterns = [path("symbols/<symbol>/corporate-actions/", correct_action, name="correct_action")]
