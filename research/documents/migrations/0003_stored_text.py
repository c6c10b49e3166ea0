"""Bring over filings' text and calls, a passage for each paragraph or turn. They are indexed when first needed."""

from typing import Any

from django.db import migrations


def copy(apps: Any, schema_editor: Any) -> None:
    Document, Passage = apps.get_model("documents", "Document"), apps.get_model("documents", "Passage")

    def store(rows: list[dict[str, Any]], **details: Any) -> None:
        document = Document.objects.create(size=len(rows), **details)
        passages = (Passage(document=document, number=n, part=n, **row) for n, row in enumerate(rows, 1))
        Passage.objects.bulk_create(passages, batch_size=500)

    for old in apps.get_model("companies", "Document").objects.select_related("filing").iterator(20):
        filing = old.filing
        store(
            [{"text": line} for line in old.text.splitlines()],
            instrument_id=filing.instrument_id,
            kind="filing",
            title=f"{filing.form} of {filing.filed_on.day} {filing.filed_on:%b %Y}",
            publisher="Company filing",
            url=old.url,
            published_at=filing.accepted_at,
            known_at=filing.accepted_at,
            filing=filing,
        )
    for call in apps.get_model("companies", "Transcript").objects.all():
        store(
            [
                {"text": each.text, "speaker": each.speaker, "role": each.title, "in_questions": each.in_questions}
                for each in call.speeches.order_by("number")
            ],
            instrument_id=call.instrument_id,
            kind="call",
            title=f"Q{call.quarter} FY{call.fiscal_year} earnings call",
            publisher=call.publisher,
            url=call.url,
            published_at=call.held_at,
            known_at=call.known_at,
            fiscal_year=call.fiscal_year,
            quarter=call.quarter,
        )


class Migration(migrations.Migration):
    dependencies = [("documents", "0002_word_index"), ("companies", "0002_filed_figure")]

    operations = [migrations.RunPython(copy)]
