"""Which of a filing's revenue tags is the total. The statement's own arithmetic decides."""

from collections.abc import Mapping
from decimal import Decimal

from research.companies.line_items import LINES

# The lines that add up to revenue, and those that are part of it though they come from no sales contract.
_SUMS = (
    ("total_costs", "operating_income"),
    ("total_costs", "pretax_income"),
    ("cost_of_revenue", "gross_profit"),
    ("net_interest_income", "noninterest_income"),
    ("operating_expenses", "operating_income"),
)
_PARTS = ("net_interest_income", "noninterest_income", "premiums", "lease_income")
EVIDENCE = {*(line for lines in _SUMS for line in lines), *_PARTS, "net_income"}
_WITH_SALES_TAX = "RevenueFromContractWithCustomerIncludingAssessedTax"
_WITHOUT_SALES_TAX = "RevenueFromContractWithCustomerExcludingAssessedTax"
_CONTRACTS_ONLY = (_WITH_SALES_TAX, _WITHOUT_SALES_TAX, "RevenueFromContractsWithCustomers")
_ROUNDING = Decimal("0.002")


def total_revenue_tag(filed: Mapping[str, Decimal]) -> str | None:
    """`filed` is what one filing gives for one period, by tag. None if it tags only a part of its revenue."""
    offered = {tag: filed[tag] for tag in LINES["revenue"].tags.split() if tag in filed}
    lines = {name: filed[tag] for name in EVIDENCE for tag in reversed(LINES[name].tags.split()) if tag in filed}
    sums = [lines[one] + lines[other] for one, other in _SUMS if one in lines and other in lines]
    if adding_up := [tag for tag, value in offered.items() if any(_agree(value, total) for total in sums)]:
        return max(adding_up, key=offered.__getitem__)
    if _WITHOUT_SALES_TAX in offered:
        offered.pop(_WITH_SALES_TAX, None)
    largest = max(offered, key=offered.__getitem__)
    return None if _is_a_part(largest, offered[largest], lines) else largest


def _agree(one: Decimal, other: Decimal) -> bool:
    return abs(one - other) <= abs(one) * _ROUNDING


def _is_a_part(tag: str, value: Decimal, lines: Mapping[str, Decimal]) -> bool:
    """Asked of a figure that nothing adds up to."""
    if tag not in _CONTRACTS_ONLY:
        return lines.get("gross_profit", value) > value
    # A retailer may have a little rent or interest inside its sales. A bank, an insurer or a landlord lives on them.
    is_bank = "noninterest_income" in lines
    lives_on_other_income = any(lines.get(part, 0) > value / 4 for part in _PARTS)
    earns_more = any(lines.get(profit, value) > value for profit in ("gross_profit", "operating_income", "net_income"))
    return is_bank or lives_on_other_income or earns_more
