import gzip
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from research.sources import addresses, client, hosts
from research.sources.addresses import PrivateAddressError, is_public
from research.sources.base import SourceError, StatusError, UnreachableError
from research.sources.client import Client
from research.sources.hosts import NotAskedError
from research.sources.vendor import VendorAccess
from research.sources.vendors import vendor_classes

URL = "https://vendor.example/data"


def in_turn(*replies):
    waiting = list(replies)
    return lambda request: waiting.pop(0)


@pytest.fixture
def loopback(monkeypatch):
    """A server of our own. It answers with its `reply`, and notes the paths asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.paths.append(self.path)
            if server.reply is None:
                server.released.wait(10)
                return
            headers, body = server.reply
            self.send_response(200)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.paths, server.reply, server.released = [], ({}, b"hello"), threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}/feed"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("DESK_OFFLINE", "")
    monkeypatch.setattr(addresses, "getproxies", dict)
    hosts.forget()
    with httpx.Client(trust_env=False) as direct:
        monkeypatch.setattr(client, "connections", lambda: direct)
        yield server
    hosts.forget()
    server.released.set()
    server.shutdown()
    server.server_close()


def test_offline_every_vendor_fails_without_a_socket(monkeypatch):
    monkeypatch.setenv("DESK_OFFLINE", "1")
    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, lambda *arguments, **options: pytest.fail("The network was used"))
    keys = {key.name: "key" for kind in vendor_classes() for key in kind.keys}
    for kind in vendor_classes():
        with pytest.raises(SourceError, match="DESK_OFFLINE"):
            kind(VendorAccess("ana@example.com", keys)).probe()


def test_a_retry_waits_as_long_as_the_host_asks(vendors):
    vendors.serve(URL, in_turn(httpx.Response(429, headers={"Retry-After": "3"}), httpx.Response(503), b"done"))
    assert Client(0).get(URL).text == "done"
    assert [pause for pause in vendors.pauses if pause] == [3, 2]


@pytest.mark.parametrize("header", ["600", "Thu, 30 Oct 2025 12:55:00 GMT"])
def test_a_long_retry_after_leaves_the_host_alone(vendors, set_wall_time, header):
    set_wall_time("2025-10-30")
    vendors.serve(URL, status=429, headers={"Retry-After": header})
    for _ in range(2):
        with pytest.raises(StatusError) as caught:
            Client().get(URL)
    assert (len(vendors.requests), caught.value.retry_after) == (1, 600)


def test_retries_are_bounded_and_a_host_that_keeps_failing_is_rested(vendors):
    vendors.serve(URL, status=500)
    for _ in range(10):
        with pytest.raises(StatusError):
            Client().get(URL)
    assert len(vendors.requests) == hosts.ATTEMPTS * hosts.FAILURES_BEFORE_REST


def test_a_missing_page_is_neither_retried_nor_held_against_the_host(vendors):
    vendors.serve(URL, "here")
    for _ in range(5):
        with pytest.raises(StatusError, match="404"):
            Client().get(f"{URL}/gone")
    assert (Client().get(URL).text, len(vendors.requests)) == ("here", 6)


def test_requests_to_one_host_are_paced_and_other_hosts_do_not_wait(vendors):
    vendors.serve(URL)
    vendors.serve("other.example/")
    for url in (URL, URL, "https://other.example/"):
        Client(interval=1000).get(url)
    assert [round(pause, -2) for pause in vendors.pauses] == [0, 1000, 0]


def test_nothing_is_sent_past_the_deadline(vendors):
    with hosts.within(0), pytest.raises(NotAskedError):
        Client().get(URL)
    assert vendors.requests == []


def test_an_unchanged_reply_comes_from_the_cache(vendors, tmp_path):
    def answer(request):
        unchanged = request.headers.get("if-none-match") == '"v1"'
        return httpx.Response(304) if unchanged else httpx.Response(200, content="café", headers={"ETag": '"v1"'})

    vendors.serve(URL, answer)
    assert [Client(0, tmp_path).get(URL, conditional=True).text for _ in range(2)] == ["café", "café"]
    assert ["if-none-match" in request.headers for request in vendors.requests] == [False, True]


def test_a_damaged_kept_reply_is_fetched_again(vendors, tmp_path):
    vendors.serve(URL, "hello")
    keeping = Client(cache_folder=tmp_path / "kept")
    keeping.get(URL, keep_for=60)
    next(keeping.cache_folder.iterdir()).write_text("")
    assert keeping.get(URL, keep_for=60).text == "hello"


def test_a_proxy_setting_that_cannot_be_used_is_a_failure_with_a_reason(monkeypatch):
    monkeypatch.setenv("all_proxy", "socks9://proxy.example")
    with pytest.raises(SourceError, match="proxy"):
        client.connections.__wrapped__()


def test_a_wait_that_the_deadline_cuts_short_is_not_held_against_the_host(loopback):
    Client(0).get(loopback.url)
    loopback.reply = None
    with hosts.within(0.2), pytest.raises(NotAskedError):
        Client(0).get(loopback.url)
    loopback.reply = ({}, b"again")
    assert Client(0).get(loopback.url).text == "again"


def test_an_error_never_shows_the_address_which_may_hold_a_key(vendors):
    vendors.serve(URL, "Bad key: s3cret", status=401)
    with pytest.raises(StatusError) as caught:
        Client().get(URL, {"apikey": "s3cret"})
    assert "s3cret" not in str(caught.value)


def test_a_page_in_place_of_data_is_a_failure(vendors):
    vendors.serve(URL, "<html>Are you human?</html>")
    with pytest.raises(SourceError, match="did not answer with data"):
        Client().get(URL).json()


def test_a_redirect_to_another_host_carries_no_key(vendors):
    vendors.serve(URL, status=302, headers={"Location": "https://other.example/data"})
    vendors.serve("other.example/data", "moved")
    assert Client().get(URL, headers={"Secret": "s3cret"}).text == "moved"
    assert ["secret" in request.headers for request in vendors.requests] == [True, False]


@pytest.mark.parametrize(
    ("target", "reason"), [("http://localhost/feed", "private"), ("ftp://vendor.example/", "Only http"), (URL, "many")]
)
def test_a_bad_redirect_is_not_followed(vendors, target, reason):
    vendors.serve(URL, status=301, headers={"Location": target})
    with pytest.raises(SourceError, match=reason):
        Client().get(URL)
    assert {str(request.url) for request in vendors.requests} == {URL}


def test_which_addresses_are_public():
    private = "127.0.0.1 10.0.0.8 172.16.4.1 192.168.1.1 169.254.0.9 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1 fe80::1"
    wrapped = "::ffff:10.0.0.8 64:ff9b::a00:8 2002:a00:8::"
    assert not any(map(is_public, f"{private} {wrapped}".split()))
    assert all(map(is_public, ["93.184.215.14", "2606:2800:21f::1", "64:ff9b::5db8:d70e"]))


def test_a_users_private_address_needs_the_operators_leave(loopback, monkeypatch):
    with pytest.raises(PrivateAddressError):
        Client().get(loopback.url, from_user=True)
    assert loopback.paths == []
    monkeypatch.setenv("DESK_ALLOW_PRIVATE_FEEDS", "1")
    assert Client(0).get(loopback.url, from_user=True).text == "hello"


def test_a_name_that_turns_private_after_the_check_is_sent_nothing(loopback, monkeypatch):
    monkeypatch.setattr(addresses, "resolve", lambda host: ["93.184.215.14"])
    with pytest.raises(PrivateAddressError):
        Client().get(loopback.url, from_user=True)
    assert loopback.paths == []


def test_the_size_limit_counts_what_a_reply_unpacks_to(loopback):
    loopback.reply = {"Content-Encoding": "gzip"}, gzip.compress(bytes(2_000_000))
    with pytest.raises(SourceError, match="larger than 1 MB"):
        Client().get(loopback.url, max_bytes=1_000_000)


def test_a_silent_host_is_given_up_and_not_asked_again(loopback, monkeypatch):
    loopback.reply = None
    monkeypatch.setattr(client, "READ_SECONDS", 0.2)
    for _ in range(3):
        with pytest.raises(UnreachableError, match="did not answer in time"):
            Client().get(loopback.url)
    assert len(loopback.paths) <= 1
