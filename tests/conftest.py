import os
import socket
from ipaddress import ip_address
from pathlib import Path

import pytest
from django.utils import timezone
from hypothesis import settings as hypothesis_settings

from research.core import calendar, clock, zones

pytest_plugins = [
    "tests.support.desks",
    "tests.support.models",
    "tests.support.processes",
    "tests.support.browser",
    "tests.support.vendors",
]
hypothesis_settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("quick")


def _is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host in ("localhost", "", None)


@pytest.fixture(autouse=True, scope="session")
def no_network():
    """A look-up or a connection beyond loopback fails before anything is sent, as it would with no network."""
    look_up, connect = socket.getaddrinfo, socket.socket.connect

    def guarded_look_up(host, *arguments, **options):
        if not _is_loopback(host):
            raise socket.gaierror(socket.EAI_NONAME, "Tests have no network")
        return look_up(host, *arguments, **options)

    def guarded_connect(self, address):
        if isinstance(address, tuple) and not _is_loopback(address[0]):
            raise OSError("Tests have no network")
        return connect(self, address)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", guarded_look_up)
        patch.setattr(socket.socket, "connect", guarded_connect)
        yield


@pytest.fixture(autouse=True, scope="session")
def kept_calendars(request):
    calendar.cache_folder = request.config.cache.mkdir("calendars")


@pytest.fixture(scope="session")
def django_db_setup(request):
    """The tables are made as a new desk makes them."""
    from django.core.management.commands.migrate import Command

    from desk.schema import create_tables

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Command, "handle", lambda *_, **options: create_tables())
        patch.setattr(Command, "requires_system_checks", [])
        request.getfixturevalue("django_db_setup")


@pytest.fixture(autouse=True)
def default_zone():
    zones.owners = clock.CHICAGO
    timezone.deactivate()


@pytest.fixture(autouse=True)
def own_data_folder(settings, tmp_path):
    settings.DESK_HOME = tmp_path / "home"
    settings.DESK_HOME.mkdir()


@pytest.fixture(scope="session")
def test_data():
    """Real market data that belongs to others, and so is not in the project."""
    if not os.environ.get("DESK_TEST_DATA"):
        pytest.skip("DESK_TEST_DATA is not set")
    return Path(os.environ["DESK_TEST_DATA"]).resolve()
