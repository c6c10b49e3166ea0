"""A sentence is held to its source: its words, its figures, its company and its time."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from research.core.citation import Citation
from research.facts import Facts
from research.reports.checker import Checker
from research.reports.drafts import DraftLine
from research.reports.evidence import Evidence
from research.reports.pasted import PastedCheck, as_prose
from research.sync.refresh import refresh_prices
from tests.support.desks import instant, make_book

NOW = instant("2024-05-15")  # A Wednesday.
RESULTS = (
    "Revenue rose 12% to $840 million in the first quarter, while net income fell to $61 million. "
    "The launch unit posted a loss of $1,200 million. We do not expect tariffs to affect our margin. "
    "Orders from Asia were worth HK$600 billion. The company shipped 4,200 engines."
)
_SCRAPS = (
    "ACME Boltworks fell rose won sued not after and , . ; ( ) | “ ” … $92.00 8% 5-6 billion Q2 half of "
    "Tuesday could 黄金上涨 2.5%。 - 10-K"
).split()


@pytest.fixture
def book(tape):
    tape.closes("ACME", {"2024-05-13": "100", "2024-05-14": "92"})
    made = make_book(ACME=100, BOLT=40)
    refresh_prices(made, NOW)
    return made


def checked(book, text, title, published="2024-05-14T15:00Z", symbols=("ACME",), **line):
    evidence = Evidence()
    source = Citation(key="a", title=title, publisher="Ledger", published_at=instant(published), symbols=list(symbols))
    checker = Checker(evidence, Facts(NOW, book))
    return checker.check(DraftLine(text=text, sources=[evidence.show(source)], **line)), checker.notices


def outcome(book, *arguments, **options):
    return {notice.code for notice in checked(book, *arguments, **options)[1]}


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Sales grew 12% to $840 million.", "confirmed"),
        ("First-quarter net income declined to about $60 million.", "confirmed"),
        ("The launch unit lost money, a loss of $1.2 billion.", "confirmed"),
        ("The company does not anticipate tariffs affecting its margin.", "confirmed"),
        ("Revenue fell 12% to $840 million.", "false"),
        ("Net income was $840 million.", "false"),
        ("Revenue rose 12% to $840 million in the third quarter.", "false"),
        ("Revenue rose 12% to $840 billion.", "false"),
        ("The launch unit posted a profit of $1.2 billion.", "false"),
        ("Orders from Asia were worth $600 billion.", "false"),
        ("The company expects tariffs to affect its margin.", "false"),
        ("The company shipped 5,200 engines.", "false"),
        ("The company closed its plant in Lilliput.", "false"),
        ("That looks too good to last.", "opinion"),
    ],
)
def test_a_sentence_is_held_to_the_clause_of_its_source(db, text, verdict):
    [sentence] = PastedCheck(Facts(NOW)).of(text, RESULTS)
    assert sentence.verdict in (("contradicted", "unconfirmed") if verdict == "false" else (verdict,))


def test_a_table_gives_its_scale_once(db):
    table = "In thousands\n| Net sales | $ | 4,477 | $ | 4,453 |\n| Interest expense | 261 | 242 |"
    verdicts = [
        PastedCheck(Facts(NOW)).of(text, table)[0].verdict
        for text in ("Net sales were $4.5 million.", "Net sales were $4.5 billion.", "Net sales were $261,000.")
    ]
    assert verdicts == ["confirmed", "unconfirmed", "unconfirmed"]


def test_a_paraphrase_rests_on_the_words_of_its_source(book):
    claim, notices = checked(
        book, "Acme Rockets was sued by Boltworks over a patent.", "Boltworks files patent lawsuit against Acme Rockets"
    )
    assert (notices, claim.quoted_from(claim.sources[0])) == (
        [],
        ["Boltworks files patent lawsuit against Acme Rockets"],
    )


def test_the_opposite_of_a_source_is_withheld_and_the_rest_stands(book):
    text = "Acme Rockets won its antitrust case over launch pads. Acme Rockets closed at $92.00."
    claim, [notice] = checked(book, text, "Acme Rockets loses antitrust case over launch pads")
    assert (claim.text, notice.code) == ("Acme Rockets closed at $92.00.", "contradicted_claim")
    assert [claim.text[each.start : each.end] for each in claim.figures] == ["$92.00"]
    assert notice.withheld == "Acme Rockets won its antitrust case over launch pads."
    assert "Acme Rockets loses antitrust case" in notice.detail
    assert "won" not in notice.detail


def test_a_story_of_one_company_is_no_source_for_another(book):
    title = "Lilliput Fund sells half of its Acme Rockets stake, leaving $84.2 million"
    assert outcome(book, "Lilliput Fund sold half of its Acme Rockets stake, leaving $84.2 million.", title) == set()
    assert outcome(book, "Lilliput Fund sold half of its Boltworks stake, leaving $84.2 million.", title) == {
        "contradicted_claim"
    }
    assert outcome(book, "It recalled its engines.", "Acme Rockets recalls engines", symbols=["ACME"]) == set()


@pytest.mark.parametrize(
    ("text", "is_sound"),
    [
        ("Boltworks was sued by Acme Rockets before the launch.", True),
        ("Boltworks sued Acme Rockets before the launch.", False),
        ("Acme Rockets sued Boltworks after the launch.", False),
        ("Acme Rockets sued Boltworks over every launch.", False),
    ],
)
def test_roles_order_and_extent_are_the_sources(book, text, is_sound):
    assert (outcome(book, text, "Acme Rockets sues Boltworks before crewed launch") == set()) == is_sound


@pytest.mark.parametrize(
    ("title", "true", "false"),
    [
        (  # Who did it.
            "Boltworks rival Acme Rockets launches a capsule",
            "Acme Rockets launched a capsule to take on its rival Boltworks.",
            "Boltworks launched a capsule to take on its rival Acme Rockets.",
        ),
        (
            "Acme Rockets says Boltworks turned down its offer of help",
            "Boltworks refused an offer of help from Acme Rockets.",
            "Acme Rockets turned down an offer of help from Boltworks.",
        ),
        (
            "Acme Rockets to invest in ZQ9, a maker of valves",
            "Acme Rockets will invest in ZQ9, a maker of valves.",
            "ZQ9 will invest in Acme Rockets, a maker of valves.",
        ),
        (  # Whether it has happened.
            "Acme Rockets in talks to build a launch site in Lilliput",
            "Acme Rockets is discussing a launch site in Lilliput.",
            "Acme Rockets has opened a launch site in Lilliput.",
        ),
        (  # Whether it was undone.
            "Acme Rockets dodges a probe into its capsule",
            "Acme Rockets avoided a probe into its capsule.",
            "Acme Rockets faces a probe into its capsule.",
        ),
        (
            "Acme Rockets adds a window to its crew capsule",
            "Acme Rockets fitted a window to its crew capsule.",
            "Acme Rockets removed a window from its crew capsule.",
        ),
        (
            "Acme Rockets stops selling seats to tourists",
            "Acme Rockets is no longer selling seats to tourists.",
            "Acme Rockets is selling seats to tourists.",
        ),
        (  # What more was done.
            "Acme Rockets delays its crew capsule until the autumn",
            "Acme Rockets pushed back its crew capsule.",
            "Acme Rockets delayed its crew capsule until the autumn and refunded passengers.",
        ),
        (  # When.
            "Acme Rockets announces a reusable booster",
            "Acme Rockets unveiled a reusable booster in May.",
            "Acme Rockets unveiled a reusable booster in February.",
        ),
    ],
)
def test_a_paraphrase_passes_and_the_same_words_with_another_meaning_do_not(book, title, true, false):
    assert [outcome(book, text, title) == set() for text in (true, false)] == [True, False]


def test_a_cause_that_the_source_does_not_give_is_marked_and_the_figure_is_not(book):
    claim, _ = checked(
        book, "Acme Rockets fell 8.0% after it cut its guidance.", "Acme Rockets unveils a lighter capsule"
    )
    assert claim.marked() == "Acme Rockets fell 8.0% after it cut its guidance (unverified)."
    assert claim.quotations == []


@pytest.mark.parametrize(
    ("text", "published", "fits"),
    [
        ("Acme Rockets released a fix this morning.", "2024-05-15T11:00Z", True),
        ("Acme Rockets released a fix this morning.", "2024-05-14T11:00Z", False),
        ("Acme Rockets released a fix on Tuesday.", "2024-05-14T15:00Z", True),
        ("Acme Rockets released a fix on Tuesday.", "2024-05-02T15:00Z", False),
        ("Acme Rockets released a fix.", "2024-05-02T15:00Z", True),
        ("Acme Rockets fell 8.0% after it released a fix.", "2024-05-14T19:00Z", True),
        ("Acme Rockets fell 8.0% after it released a fix.", "2024-05-14T21:00Z", False),
        ("Acme Rockets fell 8.0%, and it released a fix after the close.", "2024-05-14T21:00Z", True),
    ],
)
def test_a_source_must_fit_the_time_and_precede_the_move(book, text, published, fits):
    assert outcome(book, text, "Acme Rockets releases a fix", published) == (set() if fits else {"unsupported_claim"})


def test_a_later_report_of_the_move_may_give_its_cause(book):
    title = "Acme Rockets sinks after regulator halts launches"
    assert (
        outcome(book, "Acme Rockets fell 8.0% after a regulator halted launches.", title, "2024-05-14T22:00Z") == set()
    )


def test_words_in_quotation_marks_are_the_sources_own(book):
    title = "Acme Rockets chief calls the test “a near-perfect flight”, shares up 30% in a year"
    assert outcome(book, "Its chief called the test “a near-perfect flight”.", title) == set()
    assert outcome(book, "Its chief called the test “a wholly perfect flight”.", title) == {"unsupported_claim"}


def test_a_writers_quotation_is_kept_only_if_the_source_has_it(book):
    title, text = "Acme Rockets recalls 40 engines, citing a valve", "Acme Rockets recalled engines."
    claim, notices = checked(book, text, title, quotes=[{"source": "S1", "text": "acme rockets RECALLS 40 engines"}])
    assert ([each.text for each in claim.quotations], notices) == (["Acme Rockets recalls 40 engines"], [])
    claim, [notice] = checked(book, text, title, quotes=[{"source": "S1", "text": "Acme Rockets admits it lied"}])
    assert ([each.text for each in claim.quotations], notice.code) == ([title], "unsupported_claim")
    assert "lied" not in notice.detail


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Acme Rockets fell on Tuesday.", "confirmed"),
        ("Acme Rockets shares rose on Tuesday.", "contradicted"),
        ("Acme Rockets bore the brunt, tumbling 8.0% on Tuesday.", "confirmed"),
        ("Acme Rockets moved its headquarters to the Moon.", "unconfirmed"),
        ("Acme Rockets slid 8.0% on a report that its chief will resign.", "unconfirmed"),
        ("Acme Rockets, our largest holding, recalled engines worth a fortune.", "unconfirmed"),
        ("The selloff was broad, and few names were spared.", "opinion"),
        ("Acme Rockets was probably oversold.", "opinion"),
        ("We would not add to Acme Rockets before its results.", "opinion"),
        ("Concentration is the real risk here.", "opinion"),
    ],
)
def test_prose_with_no_source(book, text, verdict):
    assert [each.verdict for each in PastedCheck(Facts(NOW, book)).of(text)] == [verdict]


@given(st.lists(st.sampled_from(_SCRAPS), max_size=14).map(" ".join), st.lists(st.sampled_from(_SCRAPS)).map(" ".join))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
def test_any_text_gets_verdicts_whose_marks_lie_on_their_words(book, text, source):
    claim, _ = checked(book, text, source)
    assert all(claim.text[each.start : each.end] == each.written for each in (*claim.figures, *claim.unsupported))
    assert all(each.text in " ".join(source.split()) for each in claim.quotations if not each.text.endswith("…"))


def test_pasted_text_loses_its_marks_and_its_wrapping():
    wrapped = "Acme said on Tuesday that its new and much lighter capsule would\r\nfly in June, and\r\nis sold out."
    assert as_prose(f"## Summary\n\n{wrapped}\n- **Acme Rockets** fell 8%\n2. Boltworks rose").splitlines() == [
        "Summary",
        " ".join(wrapped.split()),
        "Acme Rockets fell 8%",
        "Boltworks rose",
    ]
