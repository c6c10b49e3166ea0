import html
import socket
from datetime import timedelta
from email import message_from_bytes, policy
from socketserver import StreamRequestHandler, TCPServer
from threading import Thread

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desk.actions.delivery import DestinationChange, retry_message, save_destination, send_test
from desk.delivery import outbox
from desk.delivery.models import Destination, Message
from desk.delivery.service import Service
from desk.delivery.text import markdown_as_plain, split
from desk.jobs.delivery import send_due
from research.core import clock
from research.market.secrets import secret, set_secret

AWKWARD = "*ST Kangmei, AT&T, a_b, <b>bold</b>, &lt;5% 黄金 📈"
LONG = "\n".join(f"Line {n}: {AWKWARD} and some more words." for n in range(125))


def destination(url):
    return Destination.objects.get(pk=save_destination(DestinationChange(url=url)).id)


@pytest.fixture
def wait(monkeypatch):
    def move(**span):
        later = clock.wall_now() + timedelta(**span)
        monkeypatch.setattr(clock, "wall_now", lambda: later)

    return move


def test_a_long_brief_whose_second_part_is_refused_arrives_whole_and_once(db, chat, wait, caplog):
    assert len(LONG) > 9000
    chat.answers = [200, 400]
    message = outbox.send(outbox.post(destination(chat.telegram), "brief", "R&D <book>", LONG))

    assert (message.status, message.parts_sent, message.needs_attention) == ("waiting", 1, True)
    assert "400" in message.error
    assert "very-secret-token" not in message.error + caplog.text
    assert send_due() == []
    wait(minutes=1)
    (message,) = send_due()

    assert (message.status, message.error) == ("sent", "")
    titles, bodies = zip(*(text.split("\n", 1) for text in chat.texts), strict=True)
    assert titles == tuple(f"R&D <book> ({n}/{len(titles)})" for n in range(1, len(titles) + 1))
    assert "\n".join(bodies) == LONG


def test_retries_slow_down_and_end_until_the_user_asks(db, chat, wait):
    chat.answers = [500] * 6
    message = outbox.post(destination(chat.telegram), "brief", "Title", "Text")
    tries = []
    for minutes in (0, 1, 4, 1, 15, 60, 180, 1000):
        wait(minutes=minutes)
        tries.append(len(send_due()))
    assert tries == [1, 1, 0, 1, 1, 1, 1, 0]
    assert Message.objects.get().status == "failed"
    assert [retry_message(message.pk).status for _ in range(2)] == ["sent", "sent"]
    assert len(chat.texts) == 1


def test_a_message_that_may_have_arrived_is_not_sent_again_unasked(db, chat, wait):
    chat.answers = ["hang up"]
    message = outbox.send(outbox.post(destination(chat.telegram), "brief", "Title", "Text"))
    wait(days=1)
    assert (message.status, send_due(), len(chat.texts)) == ("unconfirmed", [], 1)


def test_a_sender_that_died_leaves_the_message_unconfirmed(db, chat, wait):
    message = outbox.post(destination(chat.telegram), "brief", "Title", "Text")
    Message.objects.update(status="sending", due_at=clock.wall_now() + outbox.PART_LEASE)
    outbox.tidy()
    assert outbox.send(message).status == retry_message(message.pk).status == "sending"
    wait(minutes=6)
    outbox.tidy()
    assert (Message.objects.get().status, send_due(), chat.texts) == ("unconfirmed", [], [])


def test_a_service_that_cannot_be_reached_is_retried(db, chat):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        to = destination(f"json://127.0.0.1:{not_listening.getsockname()[1]}/hook")
        message = outbox.send(outbox.post(to, "brief", "Title", "Text"))
    assert (message.status, "connection error" in message.error.lower()) == ("waiting", True)


def test_a_mail_server_that_hangs_up_before_the_message_is_retried(db):
    with TCPServer(("127.0.0.1", 0), StreamRequestHandler) as server:
        Thread(target=server.handle_request, daemon=True).start()
        to = destination(f"mailto://127.0.0.1:{server.server_address[1]}?from=desk@example.com&to=me@example.com")
        message = outbox.send(outbox.post(to, "brief", "Title", "Text"))
    assert (message.status, message.needs_attention) == ("waiting", True)


def test_a_restored_database_without_its_secrets_says_so(db, chat):
    to = destination(chat.telegram)
    set_secret(to.secret_name, "")
    assert "Enter it again" in send_test(to.pk).error


def test_a_headline_cannot_ring_a_channel_or_forge_a_link(db, chat):
    text = "<!channel> @everyone x@here <@123> [bank](https://evil.example) me@example.com https://example.com/@a"
    for url in ("slack://T1AAAAAA/B1BBBBBB/ccccccccccccccccccccccc", f"discord://{'1' * 24}/{'t' * 64}"):
        assert outbox.send(outbox.post(destination(url), "brief", "@here", text)).status == "sent"
    slack, discord = chat.bodies[0]["attachments"][0]["text"], chat.bodies[1]["embeds"][0]["description"]
    assert "<" not in slack
    assert "me@example.com https://example.com/@a" in slack
    assert "[bank](" not in discord
    assert not any(mention in str(chat.bodies) for mention in ("@everyone", "@here", "@123"))


def test_discord_gets_escaped_text_and_whole_links(db, chat):
    link = "https://news.example/a_b-c.html?x=1&y=*2#top"
    outbox.send(outbox.post(destination(f"discord://{'1' * 24}/{'t' * 64}"), "brief", "My_book", f"*ST ( {link} )"))
    [embed] = chat.bodies[0]["embeds"]
    assert (embed["title"], embed["description"]) == (r"My\_book", rf"\*ST \( <{link}> \)")


def test_slack_gets_all_of_a_brief_that_one_attachment_would_cut(db, chat):
    outbox.send(outbox.post(destination("slack://T1AAAAAA/B1BBBBBB/ccccccccccccccccccccccc"), "brief", "Title", LONG))
    assert "\n".join(html.unescape(body["attachments"][0]["text"]) for body in chat.bodies) == LONG


def test_a_plain_web_address_is_a_webhook_and_keeps_its_path_and_query(db, chat):
    path = "/hooks/a%2Fb?format=json&sig=very%2Bsecret&to=a,b"
    to = destination(f"http://127.0.0.1:{chat.server_port}{path}")
    assert outbox.send(outbox.post(to, "brief", "Title", AWKWARD)).status == "sent"
    assert (to.service, chat.paths, chat.bodies[0]["title"], chat.bodies[0]["message"]) == (
        "Webhook",
        [path],
        "Title",
        AWKWARD,
    )
    secure = Service(f"https://127.0.0.1:{chat.server_port}/hook").plugin
    assert (secure.secure, secure.verify_certificate) == (True, True)


def test_a_destination_with_a_reused_id_does_not_get_the_url_of_the_one_before(db, chat):
    before = destination(chat.telegram)
    assert not secret(Destination(pk=before.pk, secret_tag="restored").secret_name)
    assert secret(before.secret_name) == chat.telegram


def test_mail_arrives_as_one_plain_message(db):
    received = []

    class Smtp(StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 ready\r\n")
            while line := self.rfile.readline():
                if line.upper().startswith(b"DATA"):
                    self.wfile.write(b"354 go on\r\n")
                    received.append(b"".join(iter(self.rfile.readline, b".\r\n")))
                self.wfile.write(b"250 ok\r\n")

    with TCPServer(("127.0.0.1", 0), Smtp) as server:
        Thread(target=server.handle_request, daemon=True).start()
        to = destination(f"mailto://127.0.0.1:{server.server_address[1]}?from=desk@example.com&to=me@example.com")
        assert outbox.send(outbox.post(to, "brief", "R&D\r\nBcc: x@example.com", LONG)).status == "sent"

    (mail,) = (message_from_bytes(each, policy=policy.default) for each in received)
    assert (mail["Subject"], mail["Bcc"], mail.get_content_type()) == ("R&D Bcc: x@example.com", None, "text/plain")
    assert mail.get_content().splitlines() == LONG.splitlines()


@given(st.text("ab金 \n", max_size=300), st.integers(3, 60))
def test_splitting_loses_nothing_and_every_part_fits(text, size):
    parts = split(text, lambda part: len(part.encode()) <= size, 1000)
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < len(part.encode()) <= size for part in parts)


def test_splitting_keeps_an_address_whole_and_says_when_it_stops_short():
    address = "https://example.com/a-long-path"
    assert split(f"See {address} now", lambda part: len(part) <= 32, 9) == ["See", address, "now"]
    assert split("one two three four", lambda part: len(part) <= 5, 3) == ["one", "two", "The rest is on the desk."]


def test_markdown_becomes_plain_text_with_its_links_and_numbers():
    markdown = "## What moved\n\n- **AT&T** and \\*ST a\\_b [1]\n\n1. [Title](https://example.com/a_b), Wire"
    assert (
        markdown_as_plain(markdown) == "WHAT MOVED\n• AT&T and *ST a_b [1]\n[1] Title ( https://example.com/a_b ), Wire"
    )
