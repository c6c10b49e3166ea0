"""Search the whole feed through the database's own indexes, which the feed's migration creates."""

import re
from collections.abc import Sequence

from django.db import connection
from django.db.models import Exists, OuterRef, Q

from research.companies.names import known_names
from research.feed.models import ItemQuerySet, Mention
from research.language.tokens import stem

# With more matches than this the words are common, and reading from the newest item soon fills a page.
FEW = 3000
_MOST_WORDS, _OWNS = 8, "'s"
# No word index can split Chinese, Japanese or Korean, so another lists the items in those scripts.
_UNSPACED = "[\u2e80-\ud7af]"
_BY_WORDS = {
    "sqlite": "SELECT rowid FROM feed_words WHERE feed_words MATCH %s LIMIT %s",
    "postgresql": "SELECT id FROM feed_item WHERE to_tsvector('simple', title || ' ' || summary) "
    "@@ to_tsquery('simple', %s) LIMIT %s",
}
_BY_SCRIPT = {
    "sqlite": f"SELECT id FROM feed_item INDEXED BY feed_unspaced WHERE title || summary GLOB '*{_UNSPACED}*' "
    "AND instr(title || summary, %s) LIMIT %s",
    "postgresql": f"SELECT id FROM feed_item WHERE title || summary ~ '{_UNSPACED}' "
    "AND strpos(title || summary, %s) > 0 LIMIT %s",
}


def searched(items: ItemQuerySet, query: str) -> ItemQuerySet:
    """Items that hold every word and every "quoted phrase" of the query, and are about any company that it names."""
    pieces = query.replace("“", '"').replace("”", '"').split('"')
    phrases, loose = [each.strip() for each in pieces[1::2] if each.strip()], " ".join(pieces[::2])
    names, named = known_names(), Q()
    for mention in reversed(names.find(loose, typed=True)):
        # "target" or "apple" alone may be the company, but "price target" and "iPhone" are words to find.
        is_meant = mention.sure or mention.text.isupper() or mention.text == loose.strip()
        if is_meant and not mention.is_brand and (symbols := names.listings_of(mention.symbol)):
            named |= Q(Exists(Mention.objects.filter(item=OuterRef("pk"), instrument__symbol__in=symbols)))
            named |= Q() if mention.sure or mention.text.isupper() else Q(title__icontains=mention.text)
            loose = f"{loose[: mention.start]} {loose[mention.end :].removeprefix(_OWNS)}"
    words = [word.strip(",;") for word in loose.split()]
    words = [word for word in words if word and not (named and word.casefold() in ("and", "or", "vs", "&"))]
    return holding(items.filter(named), words, phrases)


def _root(word: str) -> str:
    """So that "margins" finds "margin"."""
    root = stem(word.casefold())
    return root if len(root) > 3 and word.isalpha() and word.casefold().startswith(root) else word


def holding(items: ItemQuerySet, words: Sequence[str], phrases: Sequence[str] = ()) -> ItemQuerySet:
    """Items that hold each phrase, and each word or another form of it."""
    texts = [*phrases, *map(_root, words)][:_MOST_WORDS]
    query = " ".join(texts)
    unspaced = re.search(f"{_UNSPACED}+", query)
    statements, sought = (_BY_SCRIPT, unspaced[0]) if unspaced else (_BY_WORDS, _word_query(query.split()))
    # SQLite stops early on whole words, but lists every match of a prefix first: 200 ms for a common one.
    whole = _word_query([*phrases, *words][:_MOST_WORDS]).replace("*", "")
    is_common = connection.vendor == "sqlite" and not unspaced and whole and len(_ids(statements, whole)) >= FEW
    if sought and not is_common and len(found := _ids(statements, sought)) < FEW:
        items = items.filter(pk__in=found)
    for text in texts:
        items = items.filter(Q(title__icontains=text) | Q(summary__icontains=text))
    return items


def _ids(statements: dict[str, str], sought: str) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(statements[connection.vendor], [sought, FEW])
        return [pk for (pk,) in cursor.fetchall()]


def _word_query(typed: list[str]) -> str:
    if connection.vendor == "sqlite":
        # A single letter starts too many words to help.
        return " ".join(f'"{word}"*' for word in re.findall(r"[^\W_]{2,}", " ".join(typed)))
    # PostgreSQL keeps "BRK.B" and "1,200" whole, so such words are left to the scan.
    return " & ".join(f"{word}:*" for word in typed if re.fullmatch(r"[^\W\d_][^\W_]+", word))
