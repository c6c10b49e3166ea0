"""Write a document's passages."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.db import transaction

from research.core.text import one_line
from research.documents.models import Document, Passage
from research.documents.reading.blocks import Block
from research.documents.reading.outline import outline

# Raise it when the stemmer or the outline changes. Stored documents are then cut again when next needed.
VERSION = 2


def cut(blocks: Sequence[Block]) -> list[Passage]:
    """The slow part of storing, to be done before a transaction starts."""
    return [
        Passage(
            number=number,
            page=piece.block.page,
            part=piece.part,
            kind=piece.block.kind,
            continues=piece.continues,
            section=one_line(piece.section, 200),
            heading=one_line(piece.heading, 200),
            statement=piece.statement,
            speaker=piece.block.speaker,
            role=piece.block.role,
            in_questions=piece.block.in_questions,
            text=piece.block.text,
            terms=piece.terms,
        )
        for number, piece in enumerate(outline(blocks), 1)
    ]


@transaction.atomic
def save(document: Document, passages: list[Passage]) -> Document:
    """They take the place of any that it had."""
    document.pages, document.size = max((each.page for each in passages), default=1), len(passages)
    document.version = VERSION
    document.save()
    document.passages.all().delete()
    for passage in passages:
        passage.document = document
    Passage.objects.bulk_create(passages, batch_size=500)
    return document


def paragraphs(passages: Iterable[Passage]) -> list[Block]:
    """The blocks that passages were cut from."""
    blocks: list[Block] = []
    for each in passages:
        if each.continues and blocks and blocks[-1].page == each.page:
            blocks[-1] = replace(blocks[-1], text=f"{blocks[-1].text} {each.text}")
        else:
            blocks.append(Block(each.kind, each.text, each.page, each.speaker, each.role, each.in_questions))
    return blocks


def up_to_date(document: Document) -> Document:
    if document.version == VERSION:
        return document
    return save(document, cut(paragraphs(document.passages.all())))
