"""A loopback server that refuses or cuts what Telegram, Slack and Discord do, and takes any other webhook."""

import html
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.slack import NotifySlack
from apprise.plugins.telegram import NotifyTelegram

TOKEN = "123456789:very-secret-token"


class Chat(ThreadingHTTPServer):
    """`answers` is used up one request at a time: a status, or "hang up" to take the message and say nothing."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers, self.paths, self.bodies, self.texts = [], [], [], []
        self.telegram, self.token = f"tgram://{TOKEN}/100200", TOKEN


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        chat, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = chat.answers.pop(0) if chat.answers else 200
        text = None
        if self.path.endswith("/sendMessage"):
            bare = re.sub(r"^<b>([^<]*)</b>", r"\1", body["text"])
            text = html.unescape(bare).replace("\r\n", "\n")
            if re.search(r"[<>]|&(?!(amp|lt|gt|quot|#\d+);)", bare) or len(text.encode("utf-16-le")) > 2 * 4096:
                answer = 400
        if self.path.startswith("/slack"):
            body["attachments"][0]["text"] = body["attachments"][0]["text"][:8000]
        if self.path.startswith("/discord") and len(body["embeds"][0]["description"]) > 4096:
            answer = 400
        if answer in (200, "hang up"):
            chat.paths.append(self.path)
            chat.bodies.append(body)
            chat.texts.append(text)
        if answer != "hang up":
            reply = b"ok" if answer == 200 else json.dumps({"description": f"Bad Request at {self.path}"}).encode()
            self.send_response(answer)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def chat(monkeypatch):
    with Chat() as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(NotifyTelegram, "notify_url", f"{address}/bot")
        monkeypatch.setattr(NotifyDiscord, "notify_url", f"{address}/discord")
        monkeypatch.setattr(NotifySlack, "webhook_url", f"{address}/slack")
        yield server
        server.shutdown()
