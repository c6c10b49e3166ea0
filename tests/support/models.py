"""A scripted model server on loopback. It speaks all three APIs, and refuses what their vendors refuse."""

import json
import re
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from threading import Thread

import pytest

from tests.support.model_apis import APIS, Refused

_ids = count(1)


def calls(name, **arguments):
    """A reply that calls one tool."""
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": f"call_{next(_ids)}", "type": "function", "function": function}],
    }


def quiet_brief():
    """The least that counts as a brief."""
    return calls("submit_brief", why_it_matters=[{"text": "A quiet day."}])


def says(text):
    return {"role": "assistant", "content": text}


def shown(request):
    """All the text that a request puts before the model."""
    return "\n".join(_texts([request.get(part) for part in ("system", "instructions", "messages", "input")]))


def _texts(value):
    if isinstance(value, dict):
        value = [value.get(part) for part in ("content", "text", "output")]
    if isinstance(value, list):
        return [text for each in value for text in _texts(each)]
    return [value] if value else []


@dataclass
class Raw:
    """A reply exactly as given: JSON, or text. With no status, the connection is dropped."""

    status: int | None
    body: object = ""
    headers: dict = field(default_factory=dict)


def ref_of(request, words):
    """The reference under which the model was shown the item with these words."""
    return re.search(rf"\[(S\d+)\][^\n]*{re.escape(words)}", shown(request))[1]


class ScriptedModel(ThreadingHTTPServer):
    """Each step is a message, an HTTP status, a `Raw`, or a function from the request to one. The last repeats.

    A second reading stands outside the script: it is kept in `readings`, and answered by the step in `reading`.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.steps, self.requests, self.sizes = [], [], []
        self.readings, self.reading = [], says("I leave it to the code.")
        self.keys, self.signed, self.provider = [], {}, "compatible"
        self.usage = {"prompt_tokens": 1000, "completion_tokens": 200, "total_tokens": 1200}
        self.environment = {
            "DESK_MODEL": "compatible:scripted",
            "DESK_MODEL_URL": f"http://127.0.0.1:{self.server_port}/v1",
            "DESK_MODEL_KEY": "sk-test-secret",
            "DESK_MODEL_PRICE": "10/50",
        }

    def script(self, *steps):
        self.steps = list(steps)

    def pose_as(self, provider, name, price=""):
        """Speak as this provider, with the model at its listed price. The desk's settings follow."""
        self.provider, root = provider, f"http://127.0.0.1:{self.server_port}"
        self.environment |= {
            "DESK_MODEL": f"{provider}:{name}",
            "DESK_MODEL_URL": root if provider == "anthropic" else f"{root}/v1",
            "DESK_MODEL_PRICE": price,
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        request, server = json.loads(body), self.server
        if is_reading := '"submit_reading"' in body:
            server.readings.append(request)
        else:
            server.requests.append(request)
            server.sizes.append(len(body))
        server.keys.append(self.headers.get("X-Api-Key") or self.headers["Authorization"].removeprefix("Bearer "))
        if self.path not in APIS:
            return self._send(Raw(404, "Not found"))
        api = APIS[self.path](server)
        try:
            api.check(request)
        except Refused as refusal:
            return self._send(Raw(400, api.error(str(refusal))))
        steps = [server.reading] if is_reading else server.steps
        step = steps.pop(0) if len(steps) > 1 else steps[0]
        step = step(request) if callable(step) else step
        if isinstance(step, int):
            step = Raw(step, api.error(f"Scripted {step}"))
        return self._send(step if isinstance(step, Raw) else Raw(200, api.reply(request, step, server.usage)))

    def _send(self, reply):
        if reply.status is None:
            return
        is_text = isinstance(reply.body, str)
        data = (reply.body if is_text else json.dumps(reply.body)).encode()
        headers = {"Content-Type": "text/html" if is_text else "application/json", "Content-Length": len(data)}
        with suppress(ConnectionError):  # A client that timed out has gone.
            self.send_response(reply.status)
            for name, value in (headers | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@contextmanager
def scripted_model():
    with ScriptedModel() as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def model(settings):
    """The desk's model is now this server, at $10 and $50 per million tokens."""
    with scripted_model() as server:
        settings.MODEL_ENVIRONMENT = server.environment = settings.MODEL_ENVIRONMENT | server.environment
        yield server
