import json
import unicodedata

import pytest

from research.core.errors import DeskError
from research.documents.reading.transcripts import MAX_BYTES, read_transcript

TURNS = [
    ("Renée Dubois", "CEO", "Sales rose, as planned. Outlook: steady."),
    ("Mia Tanaka", "Analyst", "And margins?"),
    ("Renée Dubois", "CEO", "They held."),
]


def written(pattern):
    return "\n".join(pattern.format(*turn) for turn in TURNS)


@pytest.mark.parametrize(
    "content",
    [
        written("{} ({}): {}"),
        written("{}, {}: {}").encode("cp1252"),
        written("[00:01:15] {} - {}: {}\r\n").encode("utf-16"),
        unicodedata.normalize("NFD", written("{} ({}): {}")),
        written("**{} ({}):** {}"),
        "Acme Q1 2024 Earnings Call\nDate: 30 April 2024\n\n" + written("{} -- {}\n\n{}\n"),
        written("{}\n{}\n{}"),
        written("{} ({}):\n{}"),
        "Call participants\nRenée Dubois - CEO\nMia Tanaka - Analyst\nPresentation\n" + written("{0}\n{2}"),
        "My notes\n\nSPEAKER;Role;Text\n" + written('{};{};"{}"'),
        json.dumps({"transcript": [dict(zip(("speaker", "title", "content"), turn, strict=True)) for turn in TURNS]}),
    ],
)
def test_every_layout_gives_the_same_call(content):
    assert [(each.speaker, each.title, each.text) for each in read_transcript(content).speeches] == TURNS


def test_a_heading_marks_the_questions_and_paragraphs_stay_with_their_speaker():
    call = read_transcript("Ada Lovell: One.\nTwo.\nQuestion-and-Answer Session\nMia Tanaka: Three?")
    assert ([each.text for each in call.speeches], call.questions_from) == (["One. Two.", "Three?"], 1)


def test_a_long_speech_in_a_table_is_kept_whole():
    speech = "We grew. " * 1000 + "The end."
    assert read_transcript(f"speaker,text\nAda Lovell,{speech}\nMia Tanaka,Why?").speeches[0].text == speech


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"x" * (MAX_BYTES + 1), "at most 2 MB"),
        ('{"transcript": 3}', "JSON must have"),
        ("speaker,text\nAda,One, two\nMia,Why?", "Line 2 has more cells"),
        ("It was a good quarter.\nSales rose.", "could not be told apart"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_is_explained(content, message):
    with pytest.raises(DeskError, match=message):
        read_transcript(content)
