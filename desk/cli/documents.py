"""desk document, search, results, changes and insiders."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from desk.cli.output import Json, note, print_json, print_table, start

app = typer.Typer()
documents = typer.Typer(help="Filings, calls and your own files.", no_args_is_help=True)
app.add_typer(documents, name="document")

Symbol = Annotated[str, typer.Option(help="Only this company's.")]


@documents.command()
def add(
    symbol: str,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="PDF, HTML or text.")],
    title: Annotated[str, typer.Option(help="By default, the file's name.")] = "",
    date: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="When it was published.")] = None,
    as_json: Json = False,
) -> None:
    """Add a report or a note, to be searched and quoted by page."""
    start()
    from desk.actions.documents import NewDocument, add_document
    from research.core import words
    from research.documents.reading import MAX_BYTES

    new = NewDocument(symbol=symbol, title=title or file.stem, published_on=date and date.date())
    with file.open("rb") as opened:
        added = add_document(new, opened.read(MAX_BYTES + 1))
    if as_json:
        print_json(added)
    else:
        print(f"Added “{added.title}” to {added.symbol} as document {added.id}: {words.count(added.pages, 'page')}.")


@documents.command("list")
def list_documents(symbol: Symbol = "", as_json: Json = False) -> None:
    """The documents that the desk has read, newest first."""
    start()
    from desk.actions import documents as actions

    found = actions.list_documents(actions.DocumentsRequest(symbol=symbol))
    if as_json:
        print_json(found)
    elif found:
        rows = [(each.id, each.symbol, each.title, each.pages) for each in found]
        print_table(["Id", "Symbol", "Title", "Pages"], rows, text_columns=3)
    else:
        print("No document is stored. Add one, or search with --symbol to fetch a company's filings.")


@documents.command()
def remove(document_id: Annotated[int, typer.Argument(metavar="ID")], as_json: Json = False) -> None:
    """Delete a document or a transcript. A filing is fetched again when it is next needed."""
    start()
    from desk.actions.documents import remove_document

    removed = remove_document(document_id)
    if as_json:
        print_json(removed)
    else:
        print(f"Removed “{removed.title}” from {removed.symbol}.")


@app.command()
def search(
    words: str,
    symbol: Symbol = "",
    document: Annotated[int | None, typer.Option(metavar="ID", help="Only in this document.")] = None,
    limit: int = 5,
    as_json: Json = False,
) -> None:
    """Find passages in filings, releases, calls and your own files."""
    start()
    from desk.actions.documents import SearchRequest, read_documents, search_documents

    request = SearchRequest(words=words, symbol=symbol, document=document, limit=limit)
    for gap in read_documents(symbol) if document is None else []:
        note(gap)
    hits = search_documents(request)
    if as_json:
        return print_json(hits)
    for hit in hits:
        print(", ".join(filter(None, [f"{hit.symbol} {hit.title}", f"page {hit.page}", hit.section])))
        print(*(f"  {line}" for line in [*hit.text.splitlines(), f"(document {hit.document})\n"]), sep="\n")
    if not hits:
        print("No passage matches. `desk document list` shows what was searched.")
    return None


@app.command()
def results(symbol: str, as_json: Json = False) -> None:
    """The latest results, read from the company's own release."""
    start()
    from desk.actions.results import ResultsRequest, show_results
    from research.core import words

    card = show_results(ResultsRequest(symbol=symbol))
    if as_json:
        return print_json(card)
    print(f"{card.symbol} {card.period}, reported {words.moment(card.reported_at, year=True)}\n")
    print(*(f"- {line}" for line in card.summary), sep="\n")
    for quote in dict.fromkeys(each.quote for each in card.guidance):
        print(f"\n“{quote}”")
    print(f"\n{card.source}")
    for gap in card.gaps:
        note(gap)
    return None


@app.command()
def changes(symbol: str, as_json: Json = False) -> None:
    """What the latest 10-K or 10-Q added to its risks and legal proceedings, and what it dropped."""
    start()
    from desk.actions.filings import ForCompany, show_changes

    found = show_changes(ForCompany(symbol=symbol))
    if as_json:
        return print_json(found)
    print(f"{found.symbol} {found.form} of {found.filed_on}, against the {' and the '.join(found.against)}")
    print(f"{'; '.join(found.summary) or 'Nothing new'}." if found.compared else "They have too little to compare.")
    for change in found.changes:
        if change.added or change.kind == "dropped":
            print(f"\n{change.kind.capitalize()}: {change.title}")
            for text in (each for each in change.added if each != change.title):
                print(f"  + {text}")
    return None


@app.command()
def insiders(symbol: str, as_json: Json = False) -> None:
    """Six months of insiders' trades, from Form 4. A star marks a purchase or an unusual sale."""
    start()
    from desk.actions.filings import ForCompany, show_insiders

    found = show_insiders(ForCompany(symbol=symbol))
    if as_json:
        return print_json(found)
    lines = [f"{'*' if each.is_notable else ' '} {each.sentence}" for each in found.trades]
    print("\n".join(lines) or f"The desk has no trade by an insider of {found.symbol} since {found.since}.")
    for gap in found.gaps:
        note(gap)
    return None
