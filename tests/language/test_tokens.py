import pytest
from hypothesis import given
from hypothesis import strategies as st

from research.language.tokens import sentence_spans, sentences, stems, tokens, words


def test_words_keep_numbers_and_ampersands_whole_and_lose_possessives():
    assert words("Acme’s R&D hit $1,208.88m in a 50-day span") == "acme r&d hit 1,208.88 m in a 50 day span".split()


def test_chinese_is_read_in_pairs_of_characters():
    assert words("黄金价格 up") == ["黄金", "金价", "价格", "up"]


def test_forms_of_one_word_share_a_stem():
    assert stems("the delayed shipments") == stems("Delays of a shipment")


@pytest.mark.parametrize(
    "parts",
    [
        ["Acme Inc. rose 2.5% in the U.S. on Aug. 5.", "It filed an 8-K.", "iPhone sales fell."],
        ["“Why?”", "J. Smith asked about the P/E.", "$5 is cheap!"],
        ["金价上涨。", "成交额下降。"],
    ],
)
def test_sentences_end_at_full_stops_and_not_at_abbreviations(parts):
    assert sentences(" ".join(parts)) == parts


@given(st.text("aB1 .,!$-\n’s黄", max_size=40))
def test_tokens_and_sentences_are_slices_in_order_and_no_text_is_lost(text):
    assert all(before.end <= after.start for before, after in zip(tokens(text), tokens(text)[1:], strict=False))
    assert "".join("".join(text[start:end] for start, end in sentence_spans(text)).split()) == "".join(text.split())
