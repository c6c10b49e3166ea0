"""A book's risk in a few sentences, for whoever picks it up."""

from research.books.review import Review
from research.core import words

_MOST = 3


def risk_in_words(review: Review) -> list[str]:
    lines = []
    if review.valuation.lines and (made := review.since_a_year):
        below = f"{words.percent(-made.drawdown)} below its peak of {words.day(made.peak_day, year=True)}"
        lines.append(f"The book is {below if made.drawdown else 'at its peak'}.")
    if (exposure := review.exposure) and exposure.industries:
        whole = exposure.whole
        lines.append(f"Gross exposure is {words.percent(whole.gross)} and net exposure {words.percent(whole.weight)}.")
        largest = (
            f"{each.name} {words.percent(each.weight)}" + f" ({words.percent(each.long)} long)" * bool(each.short)
            for each in exposure.industries[:_MOST]
        )
        lines.append(f"Largest industries, net: {'; '.join(largest)}.")
    if review.valuation.lines and (risk := review.risk):
        shares = words.listed(f"{each.symbol} {words.percent(each.share, places=0)}" for each in risk.shares[:_MOST])
        lines.append(
            f"Beta is {risk.beta:.2f} to {review.book.benchmark} and volatility {words.percent(risk.volatility)} "
            f"a year. Largest shares of risk: {shares}."
        )
    return lines
