"""The fictional manager's theses."""

from desk.actions.theses import NewThesis, set_thesis

THESES = {
    "ZORBT": (
        "The only maker of inference chips with real pricing power. I hold it for growth at a high margin.",
        ["revenue growth under 20%", "gross margin falls below 60%", "more than 35% of the book"],
    ),
    "QUILL": (
        "Nobody changes their ledger software, so it compounds quietly.",
        ["revenue growth under 8% for two quarters in a row", "close under 130", "news: data breach"],
    ),
    "MARMY": (
        "Warehouse robots are early. A small position, with a stop.",
        ["down 15% from my cost", "sales shrink year on year", "news: product recall"],
    ),
    "GLINT": ("The hedge. It should not move with the market.", ["beta above 0.7", "falls 25% from its peak"]),
}


def write_theses(book: str) -> None:
    for symbol, (why, tests) in THESES.items():
        set_thesis(NewThesis(book=book, symbol=symbol, why=why, breaks_if=tests))
