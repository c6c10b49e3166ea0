"""Work out which stock or analyst a request means, or what to ask for when it does not say."""

from datetime import datetime

from desk.actions.analyst_shapes import AuthorRequest, NeedsInput, RankRequest, StockRequest, instrument_out, score_row
from research.analysts import reading
from research.analysts.exchanges import symbol_on
from research.analysts.scores import RANK_BY, AnalystRecord
from research.analysts.stocks import Stock, StockMatch, find_stock, stock_with
from research.core import words


def _given(request: object, *fields: str) -> dict[str, str]:
    return {field: getattr(request, field) for field in fields if getattr(request, field)}


def chosen_horizon(action: str, request: RankRequest) -> str | NeedsInput:
    if (rank_by := request.rank_by.lower()) in RANK_BY:
        return rank_by
    return NeedsInput(
        action=action,
        prompt=f"“{request.rank_by}” is not a ranking. Choose total, 1m, 3m, 6m or 1y.",
        missing=["rank_by"],
        reason="invalid_rank_by",
        options={"rank_by": list(RANK_BY)},
        attempted={"rank_by": request.rank_by},
    )


def chosen_stock(action: str, request: StockRequest, *, ask: bool = False) -> Stock | NeedsInput:
    given = _given(request, "instrument_name", "instrument_id", "exchange_id")

    def needs(reason: str, prompt: str, missing: list[str]) -> NeedsInput:
        return NeedsInput(action=action, prompt=prompt, missing=missing, reason=reason, attempted=given or None)

    if not given:
        prompt = "Which stock? Give its name or ticker, or its instrument id with its exchange id."
        return needs("missing_instrument", prompt, ["instrument_name"])
    if request.instrument_name and len(given) > 1:
        prompt = "Name the stock one way: by its name or ticker, or by its instrument id with its exchange id."
        return needs("ambiguous_instrument_selector", prompt, ["instrument_name"])
    if request.instrument_name:
        match = find_stock(request.instrument_name, ask=ask)
    elif len(given) == 1:
        prompt = "An instrument id and an exchange id go together, as in 600519 on SSE or AAPL on US."
        return needs("missing_instrument", prompt, ["exchange_id" if request.instrument_id else "instrument_id"])
    else:
        match = StockMatch(stock_with(symbol_on(request.instrument_id, request.exchange_id), ask=ask))
    if match.stock:
        return match.stock

    typed = request.instrument_name or f"{request.instrument_id} on {request.exchange_id}"
    advice = "Choose one of these, or give" if match.candidates else "Check the spelling, or give"
    found = needs("instrument_not_found", f"No one stock matches “{typed}”. {advice} the ticker.", list(given))
    found.instrument, found.options = given, {"instruments": [instrument_out(each) for each in match.candidates]}
    return found


def unclear_selector(action: str, request: AuthorRequest) -> NeedsInput | None:
    given = _given(request, "author_id", "name")
    if len(given) == 1:
        return None
    return NeedsInput(
        action=action,
        prompt="Give the author id or the name, not both." if given else "Which analyst? Give a name or an author id.",
        missing=["author_id", "name"],
        reason="ambiguous_researcher_selector" if given else "missing_researcher",
        attempted=given or None,
    )


def chosen_analyst(action: str, request: AuthorRequest, now: datetime) -> AnalystRecord | NeedsInput:
    """`org_name` tells namesakes apart. It may be any firm that the analyst has worked at."""
    if unclear := unclear_selector(action, request):
        return unclear
    found = reading.named(request.name, now) if request.name else reading.with_id(request.author_id, now)
    at_firm = [each for each in found if not request.org_name or reading.firms_matching(each.pk, request.org_name, now)]
    if len(at_firm) == 1:
        return at_firm[0]

    typed = request.name or request.author_id
    if at_firm:
        reason, candidates = "researcher_ambiguous", at_firm
        prompt = f"{words.count(len(at_firm), 'analyst')} are called “{typed}”. Choose one by author id, or by firm."
    elif found:
        reason, candidates = "researcher_not_found", found
        prompt = f"“{typed}” has no report at “{request.org_name}”. Check the firm, or leave it out."
    else:
        reason, candidates = "researcher_not_found", reading.named_like(typed, now)
        advice = "Did you mean one of these?" if candidates else "Check the spelling."
        prompt = f"No analyst {'is called' if request.name else 'has the id'} “{typed}”. {advice}"
    given = _given(request, "author_id", "name", "org_name")
    return NeedsInput(
        action=action,
        prompt=prompt,
        missing=["author_id"],
        reason=reason,
        options={"researchers": [score_row(each) for each in candidates]},
        attempted=given,
        researcher=given,
    )
