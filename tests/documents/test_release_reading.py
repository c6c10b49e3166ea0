from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research.documents.reading import read_file
from research.documents.results.amounts import ranges
from research.documents.results.reader import read_card
from research.documents.store import cut
from tests.support.documents import bold, html, paragraph, release, table

MILLION = 10**6


def card_of(page, filed_on=date(2024, 4, 30)):
    return read_card({"EX-99.1": cut(read_file(page.encode()))}, filed_on, "Acme Rockets Inc.")


def guided(outlook):
    found = card_of(release(outlook=outlook)).guidance
    return [
        (each.metric, each.period, *(float(end / MILLION if end > 1000 else end) for end in (each.low, each.high)))
        for each in found
    ]


def statement(headings, rows, note="(in millions)", prose="Acme reports its second quarter."):
    blank = [""] * (len(rows[0]) - 1)
    filler = [(label, *blank) for label in ("Other items:", "Income tax:", "Net income:", "Notes:", "More:")]
    return html(paragraph(prose), bold("Statements of Operations"), paragraph(note), table(headings, [*rows, *filler]))


def test_a_card_has_the_quarter_and_not_the_half_year():
    card = card_of(release())
    assert (card.end, card.fiscal_year, card.quarter) == (date(2024, 3, 31), 2024, 2)
    assert {each.metric: (each.value, each.year_ago) for each in card.figures} == {
        "revenue": (300 * MILLION, 240 * MILLION),
        "gross_profit": (120 * MILLION, 96 * MILLION),
        "operating_income": (45 * MILLION, 36 * MILLION),
        "net_income": (30 * MILLION, 24 * MILLION),
        "eps": (Decimal("1.50"), Decimal("1.20")),
    }
    assert [(each.part, each.value / MILLION) for each in card.segments] == [("Launches", 240), ("Engines", 60)]


@pytest.mark.parametrize(
    "headings",
    [
        [[("Quarter Ended March 31,", 2), ("Year Ended March 31,", 1)], [("2023", 1), ("2024", 1), ("2024", 1)]],
        [[("12 Weeks Ended", 2), ("36 Weeks Ended", 1)], [("3/25/2023", 1), ("3/23/2024", 1), ("3/23/2024", 1)]],
        [[("Thirteen weeks", 2), ("Fifty-two weeks", 1)], [("Apr. 1, 2023", 1), ("Mar. 30, 2024", 2)]],
        [[("Fiscal Quarter Ended", 2), ("Two Fiscal Quarters Ended", 1)], [("2 April 2023", 1), ("31 March 2024", 2)]],
        [[("Q2 FY23", 1), ("Q2 FY24", 1), ("FY24", 1)]],
        [[("2Q23", 1), ("2Q24", 1), ("YTD 2024", 1)]],
        [[("Q2'23", 1), ("Q2'24", 1), ("Q3'24 Forecast", 1)]],
    ],
)  # fmt: skip
def test_the_quarter_is_found_by_its_heading_wherever_it_stands(headings):
    rows = [
        ("Net sales", "$240", "$300", "$590"),
        ("Cost of sales", "140", "170", "340"),
        ("Gross profit", "100", "130", "250"),
    ]
    revenue = card_of(statement(headings, rows)).figure("revenue")
    assert (revenue.value, revenue.year_ago) == (300 * MILLION, 240 * MILLION)


YEARS = [[("Three Months Ended March 31,", 2)], [("2024", 1), ("2023", 1)]]
SUMS = [
    ("Revenue", "$300,400", "$240,000"),
    ("Cost of revenue", "170,000", "140,000"),
    ("Gross profit", "130,400", "100,000"),
]


def test_the_scale_comes_from_the_note_or_the_prose_and_is_never_guessed():
    def revenue(**options):
        card = card_of(statement(YEARS, SUMS, **options))
        return card and card.figure("revenue").value

    assert revenue(note="(In thousands, except per share data)") == 300_400_000
    assert revenue(note="(Shares in millions, dollars in thousands)") == 300_400_000
    assert revenue(note="(Unaudited)", prose="Revenue was $300.4 million.") == 300_400_000
    assert revenue(note="(Unaudited)") is None


def test_a_figure_that_nothing_bears_out_is_left_out():
    assert card_of(statement(YEARS, [SUMS[0], SUMS[1], ("Gross profit", "99,000", "100,000")])) is None
    assert card_of(release().replace("<td>1.50</td>", "<td>5.10</td>")).figure("eps") is None
    assert card_of(release(), filed_on=date(2024, 10, 30)) is None  # An old quarter, shown again.


def test_revenue_is_the_total_and_earnings_are_of_the_whole_company():
    rows = [
        ("Net sales", "$290", "$235"),
        ("Membership fees", "10", "5"),
        ("Total revenue", "300", "240"),
        ("Net loss", "(10)", "24"),
        ("Basic earnings (loss) per share:", "", ""),
        ("Net loss", "$(0.52)", "$1.25"),
        ("Diluted earnings (loss) per share:", "", ""),
        ("Continuing operations", "$(0.30)", "$1.20"),
        ("Discontinued operations", "(0.20)", "—"),
        ("Net loss", "$(0.50)", "$1.20"),
    ]
    prose = "Net sales were $290 million. The loss was $0.50 per share, or $0.30 per share from continuing operations."
    card = card_of(statement(YEARS, rows, prose=prose))
    assert (card.figure("revenue").value, card.figure("eps").value) == (300 * MILLION, Decimal("-0.50"))


@pytest.mark.parametrize("printed", ["$(0.50)", "( 0.50 )", "-0.50", "0.50"])
def test_a_loss_is_negative_however_it_is_printed(printed):
    rows = [*SUMS, ("Net loss per share, basic and diluted", printed, printed)]
    card = card_of(statement(YEARS, rows, prose="The loss was $0.50 a share."))
    assert card.figure("eps").value == Decimal("-0.50")


NEXT = ("revenue", "quarter", 310, 330)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("We expect third quarter 2024 total revenue to be in the range of $310-330 million.", [NEXT]),
        ("For the third quarter, Acme expects revenue of about $320 million, plus or minus $10 million.", [NEXT]),
        ("Net revenue is expected to be $0.320 billion +/- 3.125%.", [NEXT]),
        ("Forecasting third-quarter revenue of $310 million to $330 million; expecting third-quarter EPS of $(0.05).",
         [NEXT, ("eps", "quarter", -0.05, -0.05)]),
        ("AR's third quarter outlook is for sales of $310M - $330M and earnings per share between $1.05 and $1.25.",
         [NEXT, ("eps", "quarter", 1.05, 1.25)]),
        ("Fiscal year 2024 annual revenue guidance of approximately $1.2 billion.", [("revenue", "year", 1200, 1200)]),
        ("For the full year we expect non-GAAP EPS of $6.10 to $6.30.", [("adjusted_eps", "year", 6.1, 6.3)]),
        ("For the third quarter we expect revenue of $310 to $330 million. EPS is expected to be $1.50.",
         [NEXT, ("eps", "quarter", 1.5, 1.5)]),
        ("We expect launch revenue of $250 million to $260 million.", []),
        ("For the Launch segment, we expect revenue of $250 million to $260 million.", []),
        ("We exceeded our revenue guidance of $280 million to $290 million.", []),
        ("Second quarter revenue of $300 million met the outlook.", []),
        ("We expect revenue to rise by $150 million in the third quarter.", []),
        ("We expect second half revenue of $620 million.", []),
        ("We target fiscal 2027 revenue of $2 billion.", []),
        ("We expect revenue of $320 million in the third quarter, plus or minus $10 million.", []),
    ],
)  # fmt: skip
def test_guidance_is_of_the_whole_company_and_of_the_coming_period(text, found):
    assert guided(paragraph(text)) == found


@pytest.mark.parametrize(
    ("headings", "rows", "found"),
    [
        ([[("Q3 FY24 Guidance", 1), ("Full Year FY24 Guidance", 1)]],
         [("Total revenue", "$310 - $330 million", "$1.2 - $1.3 billion"), ("Engine revenue", "$200 million", "")],
         [NEXT, ("revenue", "year", 1200, 1300)]),
        ([[("GAAP Outlook", 1), ("Non-GAAP Outlook", 1)]],
         [("Revenue", *["$320 million ± $10 million"] * 2), ("Diluted EPS", "$1.50 ± $0.10", "$1.80 ± $0.10")],
         [NEXT, ("eps", "quarter", 1.4, 1.6), ("adjusted_eps", "quarter", 1.7, 1.9)]),
        ([[("Previous Guidance", 1), ("Current Guidance", 1)]], [("Sales", "$290M - $300M", "$310M - $330M")], [NEXT]),
        ([[("January Guidance", 1), ("April Guidance", 1)]], [("Sales", "$290M - $300M", "$310M - $330M")], []),
        ([[("In millions", 2)], [("Low", 1), ("High", 1)]], [("Revenue", "$310", "$330")], [NEXT]),
        ([[("Q3 FY2024 (in millions)", 3)]], [("Total net revenue", "$320", "+/-", "$10")], [NEXT]),
        ([[("2024", 1), ("2023", 1)]], [("Diluted EPS", "$1.50", "$1.20")], []),
    ],
)  # fmt: skip
def test_guidance_is_read_from_a_table(headings, rows, found):
    assert guided(bold("Outlook") + paragraph("For the third quarter Acme expects:") + table(headings, rows)) == found


def test_what_is_announced_is_told_from_what_was_done():
    prose = (
        "We repurchased $40 million of stock under the program that the board approved. We paid a dividend of $0.10. "
        "The board approved a three-for-two stock split. It also authorized an additional $1.5 billion of repurchases. "
        "Acme is increasing its dividend from $0.10 to $0.12 per share."
    )
    found = {each.kind: each.value for each in card_of(release(prose=prose)).announcements}
    assert found == {"split": Decimal("1.5"), "buyback": 1500 * MILLION, "dividend": Decimal("0.12")}


@given(
    st.decimals("0.01", "9999", places=2),
    st.decimals("0.01", "99", places=2),
    st.sampled_from([" to $", " - $", "-", "–$", " - ", " million to $"]),
)
def test_a_range_is_read_however_it_is_joined(low, width, link):
    [found] = ranges(f"sales of ${low:,}{link}{low + width:,} million, we think")
    assert (found.low, found.high) == (low * MILLION, (low + width) * MILLION)
