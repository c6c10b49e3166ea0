"""Ask the database which passages hold some terms: FTS5 on SQLite, a GIN index on PostgreSQL.

The database keeps the index up by itself from `Passage.terms`, so a restore that inserts the rows rebuilds it.
SQLite does so by triggers, and loses them when a migration rebuilds the table: such a migration must make them again.
"""

from collections.abc import Sequence

from django.db import connection
from django.db.models import QuerySet

from research.documents.models import Document
from research.documents.query import Wanted


def passages_holding(wanted: Sequence[Wanted], documents: QuerySet[Document], most: int) -> list[int]:
    """The ids of those that have each of these in any of its wordings, the last stored first."""
    within, parameters = documents.order_by().values("pk").query.sql_with_params()
    if connection.vendor == "sqlite":
        # A cross join makes SQLite walk the index in order, and stop when it has enough.
        rows = "documents_index CROSS JOIN documents_passage ON id = documents_index.rowid"
        test, order = "documents_index MATCH %s", "documents_index.rowid"
        groups = (" OR ".join(f'"{wording}"' for wording in each.wordings) for each in wanted)
        terms = [" AND ".join(f"({group})" for group in groups)]
    else:
        rows, order = "documents_passage", "id"
        holds = "string_to_array(terms, ' ') @> string_to_array(%s, ' ')"
        test = " AND ".join(f"({' OR '.join([holds] * len(each.wordings))})" for each in wanted)
        terms = [wording for each in wanted for wording in each.wordings]
    with connection.cursor() as cursor:
        sql = f"SELECT id FROM {rows} WHERE {test} AND document_id IN ({within}) ORDER BY {order} DESC LIMIT %s"
        cursor.execute(sql, [*terms, *parameters, most])
        return [row[0] for row in cursor.fetchall()]
