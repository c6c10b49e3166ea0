import pytest

from tests.support.companies import add_company_record
from tests.support.desks import make_book


@pytest.fixture
def book(tape):
    """Acme's March quarter had revenue of $300 million, up 25%, at a gross margin of 40%."""
    add_company_record(tape)
    return make_book(ACME=100, BOLT=-40, cash=5000)
