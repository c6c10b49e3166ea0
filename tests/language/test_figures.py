from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research.core import words
from research.language.figures import find_figures


def written(text):
    return [figure.written for figure in find_figures(text)]


def supported(claim, shown):
    (figure,) = find_figures(claim)
    return any(figure.matches(each) for each in find_figures(shown, bare_numbers=True))


@pytest.mark.parametrize(
    "text",
    [
        "above its 50-day average; 8-K item 2.02; watching 230",
        "items 2.02, 8.01 and 9.01 of the 10-Q, filed 2024-05-22 at 16:21",
        "Q2 FY2024, a 10-for-1 split, the S&P 500 and 3M",
        "2.3 times normal, 1.5x volume, 1,200 employees and 3 million shares",
        "Gemini 1.5, GPT-4.5 and iOS 17.4 shipped on May 22, 2024",
        "7203.T and 0700.HK closed on 22 May",
        "4K video, a 405B model, the 6M return, 100 million iPhones and 2 million new subscribers",
        "2.4 standard deviations, a P/E of 35.2, conviction 0.55, and the 8-K (2.02, 9.01)",
        "It closed at 4 pm, and ACME hit 3 of the last 5",
        "three sessions, one of the two, a hundred and ten stores, two million new users, often percent signs",
    ],
)
def test_dates_counts_and_names_are_not_figures(text):
    assert written(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("COF closed at 181.30.", ["181.30"]),
        ("It closed at 1,208 yesterday", ["1,208"]),
        ("up 3.5% to $1,037.99, a gain of +$885", ["3.5%", "$1,037.99", "+$885"]),
        ("revenue of $26.0 billion, or €24bn", ["$26.0 billion", "€24bn"]),
        ("243.08p, HKD 412.65 and 25 basis points", ["243.08p", "HKD 412.65", "25 basis points"]),
        (
            "It fell twelve percent, by Two and a half billion dollars",
            ["twelve percent", "Two and a half billion dollars"],
        ),
        ("金价上涨2.5%，成交额达120亿元", ["2.5%", "120亿元"]),
    ],
)
def test_prices_amounts_and_percentages_are_found(text, expected):
    assert written(text) == expected


@pytest.mark.parametrize(
    ("claim", "shown", "verdict"),
    [
        ("about $217", "$217.204", True),
        ("$217.30", "$217.204", False),
        ("$26 billion", "$26,044 million", True),
        ("$26 million", "$26,044 million", False),
        ("about $12,000", "$12,179", True),
        ("$12,000", "$12,179", True),
        ("$12,000", "$12,679", False),
        ("$210", "$209.27", False),
        ("$600 billion", "HK$600 billion", False),
        ("a profit of $1.2 billion", "a loss of $1,200 million", False),
        ("doubled", "+103%", True),
        ("doubled", "+11%", False),
        ("lost a third", "-34.8%", True),
        ("nearly 5%", "5.3%", False),
        ("fell 2.9%", "day -2.9%", True),
        ("rose 2.9%", "day -2.9%", False),
        ("+2.9%", "day -2.9%", False),
        ("2.9%", "$2.90", False),
        ("€949.50", "$949.50", False),
        ("£243.08", "243.08p", False),
        ("$5.3 billion", "a target of $5.3 to $5.4 billion", True),
        ("0.25%", "25 basis points", True),
        ("a 25-basis-point cut", "0.25 percentage points", True),
        ("a 75-basis-point cut", "25 bps", False),
        ("$26,044MM", "$26.044 bil", True),
        ("revenue of 26.0B", "$26,044 million", True),
        ("5.25%", "held at 5.25 to 5.50 per cent", True),
        ("$5bn", "$5-6bn", True),
        ("$900 billion", "from $900 to $1.2 billion", False),
        ("more than 7%", "+7.8%", True),
        ("more than 7%", "+6.2%", False),
        ("over 260%", "+262.1%", True),
        ("gave up 2.9%", "day -2.9%", True),
        ("makes up 17.9%", "-17.9% of the book", True),
        ("+/-2%", "up 2%", True),
        ("2.9% higher", "day -2.9%", False),
        ("a 2.9% drop", "day +2.9%", False),
        ("plunged 2.9%", "day +2.9%", False),
        ("ACME rises 2.9%", "day -2.9%", False),
        ("up 9pp", "9.2%", True),
        ("fell three percent", "day -2.9%", True),
        ("rose three percent", "day -2.9%", False),
        ("fell ten per cent", "day -2.9%", False),
        ("twenty-six billion dollars", "$26,044 million", True),
        ("about thirty billion", "$26,044 million", False),
        ("two point nine percent", "day -2.9%", True),
        ("half a percentage point", "50 bps", True),
        ("a twenty-five-basis-point cut", "0.25%", True),
        ("nine hundred and fifty dollars", "close $949.50", True),
        ("one thousand, two hundred and nine dollars", "close $1,208.88", True),
        ("twelve hundred dollars", "$1,200", True),
        ("a billion dollars", "$26,044 million", False),
        ("up 12%", "sales grew twelve percent", True),
    ],
)
def test_a_figure_must_match_at_the_precision_written(claim, shown, verdict):
    assert supported(claim, shown) is verdict


@given(st.decimals("0.01", 10**7, places=4), st.sampled_from(["USD", "EUR", "GBp", "HKD"]))
def test_whatever_the_desk_prints_verifies_and_two_cents_more_does_not(amount, currency):
    shown = words.price(amount, currency)
    assert supported(shown, shown)
    assert not supported(words.money(amount + Decimal("0.02"), currency, places=2), shown)


@given(st.text("0123456789.,$%- mbk€", max_size=30))
def test_a_figure_is_always_a_slice_of_its_text(text):
    assert all(text[each.start : each.end] == each.written for each in find_figures(text))


@given(st.lists(st.sampled_from("a half and one nineteen forty hundred thousand million point percent 7 -".split())))
def test_any_run_of_number_words_is_read_within_its_own_bounds(parts):
    assert all(each.low <= each.value <= each.high for each in find_figures(" ".join(parts), bare_numbers=True))
