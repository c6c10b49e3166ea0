from desk.actions.theses import NewThesis, list_theses, set_thesis
from tests.support.desks import go_to


def hold(*tests, symbol="ACME", why="Rockets are a growth business."):
    return set_thesis(NewThesis(book="Main", symbol=symbol, why=why, breaks_if=list(tests))).tests


def tried_on(day):
    """The tests of the first thesis."""
    go_to(day)
    return list_theses("Main")[0].tests
