"""Find quoted words again in a source."""

from research.language.tokens import tokens, words


def find_words(quoted: str, text: str) -> str | None:
    """The text's own spelling of these words, if it has them in this order. An ellipsis may skip some."""
    runs = [run for run in map(words, quoted.replace("...", "…").split("…")) if run]
    if not runs or not set(runs[0][:-1]) <= set(words(text)):
        return None
    places = [(word, token) for token in tokens(text) if token.is_word for word in words(token.word)]
    said, first, position = [word for word, _ in places], None, 0
    for number, run in enumerate(runs, 1):
        is_cut = number == len(runs) and quoted.rstrip().endswith("…")
        if (at := _index_of(run, said, position, is_cut)) is None:
            return None
        first, position = at if first is None else first, at + len(run)
    start, end = places[first or 0][1].start, places[position - 1][1].end
    # A figure keeps its currency and its unit.
    return text[start - (start > 0 and text[start - 1] in "$€£¥") : end + (text[end : end + 1] == "%")]


def _index_of(run: list[str], said: list[str], start: int, is_cut: bool) -> int | None:
    """Where the quotation `is_cut` short, its last word may be too."""
    for index in range(start, len(said) - len(run) + 1):
        last = said[index + len(run) - 1]
        if (last.startswith(run[-1]) if is_cut else last == run[-1]) and said[index : index + len(run) - 1] == run[:-1]:
            return index
    return None
