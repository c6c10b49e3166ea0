"""Apart from the changes of schema around it, since PostgreSQL alters no table with rows newly written."""

from typing import Any

from django.db import migrations
from django.db.models import Max


def open_accounts(apps: Any, schema_editor: Any) -> None:
    for book in apps.get_model("books", "Book").objects.using(schema_editor.connection.alias):
        account = book.accounts.create(name="Main")
        book.positions.update(account=account)
        book.currency = book.currency.upper()
        if book.cash:
            book.balances.create(account=account, currency=book.currency, amount=book.cash)
        # Nothing says what the book held before its last entry.
        if entered := book.positions.aggregate(last=Max("quantity_at"))["last"]:
            book.opened_at = max(entered, book.created_at)
        book.save()


class Migration(migrations.Migration):
    dependencies = [("books", "0002_accounts_and_changes")]

    operations = [migrations.RunPython(open_accounts)]
