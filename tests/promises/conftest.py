import pytest

from tests.promises.release import listening


@pytest.fixture
def received():
    with listening() as requests:
        yield requests
