"""The lines of the three statements, and the figures that are computed from them."""

from collections.abc import Callable
from decimal import Decimal
from typing import Literal, NamedTuple

Unit = Literal["money", "per_share", "percent", "times"]


class LineItem(NamedTuple):
    label: str
    tags: str  # US GAAP, then IFRS. Merged by period, as companies change tags. See `spans_of` for which wins.
    unit: Unit = "money"


class Formula(NamedTuple):
    label: str
    how: str
    inputs: tuple[str, ...]
    compute: Callable[..., Decimal | None]
    unit: Unit = "money"


INCOME = {
    "revenue": LineItem(
        "Revenue",
        "Revenues RevenueFromContractWithCustomerExcludingAssessedTax RevenuesNetOfInterestExpense "
        "RevenueFromContractWithCustomerIncludingAssessedTax SalesRevenueNet Revenue RevenueFromContractsWithCustomers",
    ),
    "cost_of_revenue": LineItem("Cost of revenue", "CostOfRevenue CostOfGoodsAndServicesSold CostOfSales"),
    "gross_profit": LineItem("Gross profit", "GrossProfit"),
    "research": LineItem("Research and development", "ResearchAndDevelopmentExpense"),
    "selling": LineItem("Selling, general and administrative", "SellingGeneralAndAdministrativeExpense"),
    "marketing": LineItem("Sales and marketing", "SellingAndMarketingExpense SalesAndMarketingExpense"),
    "administration": LineItem("General and administrative", "GeneralAndAdministrativeExpense AdministrativeExpense"),
    "operating_expenses": LineItem("Operating expenses", "OperatingExpenses"),
    "total_costs": LineItem("Total costs and expenses", "CostsAndExpenses BenefitsLossesAndExpenses"),
    "operating_income": LineItem("Operating income", "OperatingIncomeLoss ProfitLossFromOperatingActivities"),
    "interest_income": LineItem(
        "Interest income",
        "InterestAndDividendIncomeOperating InvestmentIncomeInterest InvestmentIncomeInterestAndDividend "
        "InterestIncomeOther RevenueFromInterest FinanceIncome",
    ),
    "interest": LineItem("Interest expense", "InterestExpense InterestExpenseNonoperating FinanceCosts"),
    "other_income": LineItem("Non-operating income", "NonoperatingIncomeExpense"),
    "pretax_income": LineItem(
        "Income before tax",
        "IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest "
        "ProfitLossBeforeTax",
    ),
    "tax": LineItem("Income tax", "IncomeTaxExpenseBenefit IncomeTaxExpenseContinuingOperations"),
    "net_income": LineItem("Net income", "NetIncomeLoss ProfitLossAttributableToOwnersOfParent ProfitLoss"),
    "basic_eps": LineItem("Basic EPS", "EarningsPerShareBasic BasicEarningsLossPerShare", "per_share"),
    "eps": LineItem(
        "Diluted EPS",
        "EarningsPerShareDiluted EarningsPerShareBasicAndDiluted DilutedEarningsLossPerShare",
        "per_share",
    ),
    "dividend": LineItem(
        "Dividend per share",
        "CommonStockDividendsPerShareDeclared CommonStockDividendsPerShareCashPaid",
        "per_share",
    ),
}
BALANCE = {
    "cash": LineItem("Cash and equivalents", "CashAndCashEquivalentsAtCarryingValue CashAndCashEquivalents"),
    "securities": LineItem("Short-term investments", "MarketableSecuritiesCurrent ShortTermInvestments"),
    "receivables": LineItem("Receivables", "AccountsReceivableNetCurrent TradeAndOtherCurrentReceivables"),
    "inventory": LineItem("Inventory", "InventoryNet Inventories"),
    "current_assets": LineItem("Current assets", "AssetsCurrent CurrentAssets"),
    "property": LineItem("Property, plant and equipment", "PropertyPlantAndEquipmentNet PropertyPlantAndEquipment"),
    "goodwill": LineItem("Goodwill", "Goodwill"),
    "intangibles": LineItem(
        "Intangible assets",
        "IntangibleAssetsNetExcludingGoodwill FiniteLivedIntangibleAssetsNet IntangibleAssetsOtherThanGoodwill",
    ),
    "assets": LineItem("Total assets", "Assets"),
    "payables": LineItem("Payables", "AccountsPayableCurrent TradeAndOtherCurrentPayables"),
    "deferred_revenue": LineItem(
        "Current deferred revenue", "ContractWithCustomerLiabilityCurrent DeferredRevenueCurrent"
    ),
    "current_liabilities": LineItem("Current liabilities", "LiabilitiesCurrent CurrentLiabilities"),
    "debt": LineItem("Long-term debt", "LongTermDebt LongTermDebtNoncurrent LongtermBorrowings"),
    "liabilities": LineItem("Total liabilities", "Liabilities"),
    "retained_earnings": LineItem("Retained earnings", "RetainedEarningsAccumulatedDeficit RetainedEarnings"),
    "equity": LineItem("Shareholders' equity", "StockholdersEquity EquityAttributableToOwnersOfParent Equity"),
}
CASH_FLOW = {
    "operating_cash_flow": LineItem(
        "Operating cash flow", "NetCashProvidedByUsedInOperatingActivities CashFlowsFromUsedInOperatingActivities"
    ),
    "depreciation": LineItem(
        "Depreciation and amortization",
        "DepreciationDepletionAndAmortization DepreciationAndAmortization DepreciationAndAmortisationExpense",
    ),
    "stock_pay": LineItem("Stock-based compensation", "ShareBasedCompensation"),
    "capex": LineItem(
        "Capital expenditure",
        "PaymentsToAcquirePropertyPlantAndEquipment PaymentsToAcquireProductiveAssets "
        "PurchaseOfPropertyPlantAndEquipmentClassifiedAsInvestingActivities",
    ),
    "acquisitions": LineItem("Cash spent on acquisitions", "PaymentsToAcquireBusinessesNetOfCashAcquired"),
    "investing_cash_flow": LineItem(
        "Investing cash flow", "NetCashProvidedByUsedInInvestingActivities CashFlowsFromUsedInInvestingActivities"
    ),
    "buybacks": LineItem("Share repurchases", "PaymentsForRepurchaseOfCommonStock"),
    "dividends_paid": LineItem("Dividends paid", "PaymentsOfDividends PaymentsOfDividendsCommonStock DividendsPaid"),
    "financing_cash_flow": LineItem(
        "Financing cash flow", "NetCashProvidedByUsedInFinancingActivities CashFlowsFromUsedInFinancingActivities"
    ),
}
# What banks, insurers and landlords earn in place of sales.
FINANCIAL = {
    "net_interest_income": LineItem("Net interest income", "InterestIncomeExpenseNet"),
    "noninterest_income": LineItem("Noninterest income", "NoninterestIncome"),
    "premiums": LineItem("Premiums earned", "PremiumsEarnedNet"),
    "lease_income": LineItem("Rental income", "OperatingLeaseLeaseIncome OperatingLeasesIncomeStatementLeaseRevenue"),
}
LINES = INCOME | FINANCIAL | BALANCE | CASH_FLOW


def _ratio(label: str, top: str, bottom: str, unit: Unit = "percent") -> Formula:
    names = [
        LINES[name].label.lower() if name in LINES else _SUMS[name].label.replace("Free", "free")
        for name in (top, bottom)
    ]
    return Formula(label, " ÷ ".join(names), (top, bottom), lambda a, b: a / b if b > 0 else None, unit)


_SUMS = {
    "ebitda": Formula(
        "EBITDA", "operating income + depreciation and amortization", ("operating_income", "depreciation"),
        lambda income, written_off: income + written_off,
    ),
    "free_cash_flow": Formula(
        "Free cash flow", "operating cash flow − capital expenditure", ("operating_cash_flow", "capex"),
        lambda cash, spent: cash - abs(spent),
    ),
    "working_capital": Formula(
        "Working capital", "current assets − current liabilities", ("current_assets", "current_liabilities"),
        lambda assets, owed: assets - owed,
    ),
}  # fmt: skip
FORMULAS = _SUMS | {
    "gross_margin": _ratio("Gross margin", "gross_profit", "revenue"),
    "operating_margin": _ratio("Operating margin", "operating_income", "revenue"),
    "ebitda_margin": _ratio("EBITDA margin", "ebitda", "revenue"),
    "net_margin": _ratio("Net margin", "net_income", "revenue"),
    "free_cash_flow_margin": _ratio("Free cash flow margin", "free_cash_flow", "revenue"),
    "tax_rate": _ratio("Effective tax rate", "tax", "pretax_income"),
    "return_on_equity": _ratio("Return on closing equity", "net_income", "equity"),
    "return_on_assets": _ratio("Return on closing assets", "net_income", "assets"),
    "current_ratio": _ratio("Current ratio", "current_assets", "current_liabilities", "times"),
    "debt_to_equity": _ratio("Long-term debt to equity", "debt", "equity", "times"),
    "inventory_turnover": _ratio("Inventory turnover", "cost_of_revenue", "inventory", "times"),
    "interest_cover": _ratio("Interest cover", "operating_income", "interest", "times"),
}
UNITS: dict[str, Unit] = {name: each.unit for name, each in LINES.items()} | {
    name: each.unit for name, each in FORMULAS.items()
}
STATEMENTS = {
    "income statement": (*INCOME, "ebitda", "gross_margin", "operating_margin", "net_margin"),
    "balance sheet": (*BALANCE, "working_capital", "current_ratio", "debt_to_equity"),
    "cash flow statement": (*CASH_FLOW, "free_cash_flow", "free_cash_flow_margin"),
}
