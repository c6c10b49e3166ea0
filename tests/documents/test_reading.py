import pytest
from hypothesis import given
from hypothesis import strategies as st

from research.core.errors import InputError, RefusedError
from research.documents.reading import MAX_BYTES, MAX_PAGES, read_file
from research.documents.reading.blocks import table_rows
from research.documents.reading.outline import PASSAGE, outline, split_paragraph
from tests.support.documents import BREAK, annual_report, html, paragraph, pdf, table


def test_html_loses_what_a_reader_does_not_see():
    page = html(
        '<div style="display: none"><ix:header>hidden</ix:header></div><script>x()</script>',
        "<div>Net <b>sal</b>es<sup>1</sup> rose&nbsp;5%.<br>Café &#8220;line&#8221;</div>",
        "<table><tr><td>&#8226;</td><td>A point</td></tr><tr><td>&#8226;</td><td>Another</td></tr></table>",
    )
    texts = [each.text for each in read_file(page.encode())]
    assert texts == ["Net sales rose 5%.", "Café “line”", "• A point", "• Another"]


def test_a_table_has_the_columns_that_a_reader_sees():
    headings = [[("Three Months Ended", 2), ("Change", 1)], [("2024", 1), ("2023", 1)]]
    [block] = read_file(table(headings, [("Sales", "$12", "$10", "20%"), ("Loss", "(3)", "", "—")]).encode())
    assert table_rows(block.text) == [
        ["", "Three Months Ended", "Three Months Ended", "Change"],
        ["", "2024", "2023", ""],
        ["Sales", "$12", "$10", "20%"],
        ["Loss", "(3)", "", "—"],
    ]


def test_passages_know_their_page_section_heading_and_statement():
    pieces = list(outline(read_file(annual_report().encode())))
    assert pieces[0].section == ""  # The table of contents opens none.
    [risk] = [each for each in pieces if each.block.text.startswith("Regulators")]
    assert (risk.block.page, risk.section) == (3, "Item 1A. Risk factors")
    assert risk.heading == "A failed launch could ground our fleet."
    assert [(each.block.page, each.statement) for each in pieces if each.statement] == [(4, "cash_flow")]


def test_running_heads_and_page_numbers_are_dropped():
    names = ["rockets", "engines", "fuel", "pads", "crews", "ships"]
    pages = [
        paragraph("Acme | Annual Report") + paragraph(f"On {each}.") + paragraph(n) for n, each in enumerate(names)
    ]
    pieces = outline(read_file(html(BREAK.join(pages)).encode()))
    assert [(each.block.page, each.block.text) for each in pieces] == [
        (n, f"On {each}.") for n, each in enumerate(names, 1)
    ]


TEXT = (
    "Cash Flow Review\n\nOur spending on new launch sites rose again this year, because the second pad in Nevada\n"
    "was finished early.\f\fCapital spending      $ 1,200     (900)\nOther:\n  Leases    12    —\n"
)


@pytest.mark.parametrize(
    "content",
    [TEXT.encode(), TEXT.replace("\n", "\r\n").encode("utf-8-sig"), TEXT.encode("utf-16"), TEXT.encode("cp1252")],
)
def test_text_is_unwrapped_and_keeps_its_pages_however_it_was_saved(content):
    heading, prose, figures = read_file(content)
    assert (heading.kind, prose.text[-29:]) == ("heading", "in Nevada was finished early.")
    assert (figures.page, table_rows(figures.text)[0]) == (3, ["Capital spending", "$1,200", "(900)"])


def test_a_pdf_is_read_by_page():
    blocks = read_file(pdf(["The first page is about rockets."], None, ["The third page is about engines."]))
    assert [(each.page, each.text[-8:]) for each in blocks] == [(1, "rockets."), (3, "engines.")]


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: pdf(None, None, ["Scanned by an office machine in Reno."]), RefusedError, "scanned"),
        (lambda: pdf(["Secret words."], trailer=LOCK), RefusedError, "password"),
        (lambda: pdf(*[[]] * (MAX_PAGES + 1)), RefusedError, "at most 2,000 pages"),
        (lambda: b"a\f" * (MAX_PAGES + 2), RefusedError, "at most 2,000 pages"),
        (lambda: b"%PDF-" + bytes(MAX_BYTES), RefusedError, "at most 40 MB"),
        (lambda: b"%PDF-1.4 and no more", InputError, "damaged"),
        (lambda: b"PK\x03\x04word/document.xml", InputError, "PDF, HTML and plain text"),
        (lambda: b" \n", InputError, "no text"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(make, error, cause):
    with pytest.raises(error, match=cause):
        read_file(make())


@given(
    st.lists(
        st.sampled_from(["Sales rose.", "Mr. Ray of Acme Inc. spoke", "It was $1.5 million!", "x" * 90]),
        min_size=1,
        max_size=200,
    )
)
def test_cutting_a_paragraph_loses_nothing(parts):
    pieces = split_paragraph(" ".join(parts))
    assert " ".join(pieces) == " ".join(parts)
    assert max(map(len, pieces)) < 3 * PASSAGE
