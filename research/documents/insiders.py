"""Read a Form 4, and tell a decision to buy or sell from the routine of being paid in shares."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel

from research.core import words
from research.core.text import one_line

VERSION = 1
Kind = Literal["purchase", "sale", "planned_sale", "planned_purchase", "tax", "grant", "exercise", "gift", "other"]
_CODES: dict[str, Kind] = {"P": "purchase", "S": "sale", "F": "tax", "A": "grant", "M": "exercise", "G": "gift"}
_VERBS = {
    "purchase": "bought {} on the open market",
    "planned_purchase": "bought {} under a trading plan",
    "sale": "sold {} with no trading plan declared",
    "planned_sale": "sold {} under a trading plan",
    "tax": "gave up {} to pay tax on an award",
    "grant": "was granted {}",
    "exercise": "received {} from options or awards",
    "gift": "reported a gift of {}",
    "other": "reported another transfer of {}",
}
_NOTABLE_PURCHASE = 50_000
_LARGE_SALE, _LARGE_PART, _VERY_LARGE_SALE = 1_000_000, Decimal("0.2"), 25_000_000


class Trade(BaseModel):
    """One person's transactions of one kind, in one report."""

    owner: str
    role: str
    kind: Kind
    day: date
    shares: Decimal
    value: Decimal
    held_after: Decimal  # In the holdings that the report lists, which may not be all.

    @property
    def part_sold(self) -> Decimal:
        return self.shares / (self.shares + self.held_after)

    @property
    def is_notable(self) -> bool:
        if self.kind == "purchase":
            return self.value >= _NOTABLE_PURCHASE
        is_large = self.value >= _VERY_LARGE_SALE or (self.value >= _LARGE_SALE and self.part_sold >= _LARGE_PART)
        return self.kind == "sale" and is_large

    @property
    def sentence(self) -> str:
        shares = f"{words.quantity(round(self.shares, 0))} shares" + (
            f" for {words.large(self.value)}" if self.value else ""
        )
        part = f", {words.percent(self.part_sold, places=0)} of the holding reported" if self.kind == "sale" else ""
        who = f"{self.owner} ({self.role})" if self.role else self.owner
        return f"{who} {_VERBS[self.kind].format(shares)} on {words.day(self.day, year=True)}{part}."


class Trades(BaseModel):
    trades: list[Trade]


def read_form_4(content: bytes, cik: int | None) -> Trades:
    """Raises ValueError if it is not one. A company also files as the holder of others, and that has no trades here."""
    from lxml import etree

    try:
        form = etree.fromstring(content.strip(), etree.XMLParser(resolve_entities=False, no_network=True))
        if form.tag != "ownershipDocument":
            raise ValueError("it is not an ownership report")
        is_ours = not cik or int(_text(form, "issuer/issuerCik") or cik) == cik
        return Trades(trades=_trades(form) if is_ours else [])
    except (etree.LxmlError, ArithmeticError) as error:
        raise ValueError("it is not well formed") from error


def _trades(form: Any) -> list[Trade]:
    notes = {each.get("id"): "".join(each.itertext()).lower() for each in form.iterfind("footnotes/footnote")}
    has_plan = _text(form, "aff10b5One") in ("1", "true")
    rows, holdings = defaultdict(list), {}
    for row in form.iterfind("nonDerivativeTable/*"):
        holding = tuple(_text(row, path) for path in ("securityTitle/value", "ownershipNature/natureOfOwnership/value"))
        holdings[holding] = _number(row, "postTransactionAmounts/sharesOwnedFollowingTransaction/value")
        if row.tag == "nonDerivativeTransaction" and _number(row, "transactionAmounts/transactionShares/value") > 0:
            said = " ".join(notes.get(each.get("id"), "") for each in row.iter("footnoteId"))
            rows[_kind(_text(row, "transactionCoding/transactionCode"), said, has_plan)].append(row)
    owner = _text(form, "reportingOwner/reportingOwnerId/rptOwnerName")
    trades = []
    for kind, same in rows.items():
        shares = [_number(row, "transactionAmounts/transactionShares/value") for row in same]
        prices = [_number(row, "transactionAmounts/transactionPricePerShare/value") for row in same]
        trades.append(
            Trade(
                owner=owner.title() if owner.isupper() else owner,
                role=_role(form.find("reportingOwner/reportingOwnerRelationship")),
                kind=kind,
                day=max(date.fromisoformat(_text(row, "transactionDate/value")[:10]) for row in same),
                shares=sum(shares, Decimal(0)),
                value=sum((count * price for count, price in zip(shares, prices, strict=True)), Decimal(0)),
                held_after=sum(holdings.values(), Decimal(0)),
            )
        )
    return trades


def _kind(code: str, notes: str, has_plan: bool) -> Kind:
    """Before 2023 only a footnote told of a plan. A sale to cover tax has the code of any sale."""
    kind = _CODES.get(code, "other")
    if kind == "sale" and "tax" in notes and any(word in notes for word in ("withhold", "cover", "satisfy")):
        return "tax"
    if kind in ("sale", "purchase") and (has_plan or "10b5-1" in notes):
        return "planned_sale" if kind == "sale" else "planned_purchase"
    return kind


def _role(relationship: Any) -> str:
    if relationship is None:
        return ""
    flags = (("isDirector", "director"), ("isTenPercentOwner", "10% owner"), ("isOfficer", "officer"))
    flagged = next((name for flag, name in flags if _text(relationship, flag) in ("1", "true")), "")
    return _text(relationship, "officerTitle") or flagged


def _text(element: Any, path: str) -> str:
    return one_line(element.findtext(path) or "", 80)


def _number(element: Any, path: str) -> Decimal:
    number = Decimal(_text(element, path) or 0)
    if not 0 <= number < 10**13:
        raise ValueError("a number is out of range")
    return number
