"""desk review"""

from datetime import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated

import typer

from desk.cli.output import BookName, Json, print_json, print_table, start
from research.core import words

if TYPE_CHECKING:
    from desk.actions.review_shapes import ReviewOut

app = typer.Typer()
_ROWS = 12


@app.command()
def review(
    book: BookName,
    since: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Returns run from this day's close."),
    ] = None,
    shock: Annotated[str, typer.Option(metavar="SYMBOL=PERCENT", help="What if it moved so, as in QQQ=-10.")] = "",
    as_json: Json = False,
) -> None:
    """Show how a book has done against its benchmark, and what could hurt it."""
    start()
    from desk.actions.review import ReviewRequest, review_book

    shown = review_book(ReviewRequest(book=book, since=since and since.date(), shock=shock))
    if as_json:
        print_json(shown)
        return
    print(f"{shown.book}: {words.money(shown.value, shown.currency)}, as of {words.moment(shown.as_of, year=True)}")
    for part in (_print_returns, _print_exposure, _print_risk, _print_shock):
        part(shown)
    for line in shown.notes:
        print(f"Note: {line}")


@app.command()
def sector(
    symbol: str,
    sector: Annotated[str, typer.Argument(help="With neither, the name goes back to its profile's.")] = "",
    industry: Annotated[str, typer.Argument()] = "",
) -> None:
    """Correct a name's sector and industry."""
    start()
    from desk.actions.review import SectorChange, correct_sector

    now = correct_sector(SectorChange(symbol=symbol, sector=sector, industry=industry))
    print(f"Sector: {now.sector}. Industry: {now.industry}.")


def _money(amount: Decimal | None, shown: "ReviewOut") -> str:
    return "" if amount is None else words.money(amount, shown.currency, signed=True)


def _print_returns(shown: "ReviewOut") -> None:
    if shown.since is None or shown.change is None:
        return
    rival = shown.benchmark
    against = "" if rival.change is None else f", against {words.change(rival.change)} for {rival.symbol}"
    print(f"\nSince the close of {words.day(shown.since, year=True)}: {words.change(shown.change)}{against}.")
    print(f"Gain {_money(shown.gain, shown)}, of which dividends {_money(shown.dividends, shown)}.")
    below, worst = (words.percent(abs(each or 0)) for each in (shown.drawdown, shown.worst_drawdown))
    print(f"{f'{below} below' if shown.drawdown else 'At'} its peak. The deepest fall was {worst}.")
    largest = sorted(shown.contributions, key=lambda each: -abs(each.amount))[:_ROWS]
    rows = [each for each in shown.contributions if each in largest]
    print_table(
        ("Holding", "Gain", "Of the return"),
        ((each.symbol, _money(each.amount, shown), words.change(each.points)) for each in rows),
    )
    for due in shown.dividends_due:
        amount = f": {'about ' * due.is_estimate}{_money(due.amount, shown)}" if due.amount else ""
        print(f"{due.symbol} goes ex-dividend on {words.day(due.ex_date)}{amount}.")


def _print_exposure(shown: "ReviewOut") -> None:
    exposure = shown.exposure
    if exposure.industries:
        sides = {"Long": exposure.long, "short": exposure.short, "gross": exposure.gross, "net": exposure.net}
        print(", ".join(f"{name} {words.percent(share or 0)}" for name, share in sides.items()) + ".")
        print_table(
            ("Industry", "Holdings", "Net weight"),
            ((x.name, words.listed(x.symbols, 6), words.percent(x.weight)) for x in exposure.industries[:_ROWS]),
            text_columns=2,
        )


def _print_risk(shown: "ReviewOut") -> None:
    risk = shown.risk
    if risk.beta is None or risk.volatility is None:
        return
    print(
        f"Beta {risk.beta:.2f} to {shown.benchmark.symbol} and volatility {words.percent(risk.volatility)} a year, "
        f"on today's weights and {risk.sessions} sessions."
    )
    print_table(
        ("Holding", "Weight", "Share of risk", "Beta"),
        ((x.symbol, words.percent(x.weight), words.percent(x.share), f"{x.beta:.2f}") for x in risk.shares[:_ROWS]),
    )
    for group in risk.groups:
        print(
            f"{words.listed(group.symbols)} move together (correlation {group.correlation:.2f}): "
            f"{words.percent(group.weight)} of the book and {words.percent(group.share)} of its risk."
        )


def _print_shock(shown: "ReviewOut") -> None:
    if not (shock := shown.shock):
        return
    how = "with each holding moving by its beta to it" if shock.is_index else "alone"
    print(f"If {shock.symbol} moves {words.change(shock.move)}, {how}: {_money(shock.amount, shown)}.")
    if not shock.is_index and shock.with_others is not None:
        print(f"If the other holdings follow by their betas to it: {_money(shock.with_others, shown)}.")
