"""The desk that release 0.1.0 stored, and ways to look at it from outside."""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

from filelock import FileLock

from research.core import calendar
from tests.support.processes import Desk

STORED = Path(__file__).parent / "stored" / "0.1.0"
RECORDS = json.loads((STORED / "records.json").read_text(encoding="utf-8"))
PORT = 18431  # In the stored addresses of the model and of the delivery destination.


def unpack(place, name="home"):
    """The stored data folder is `home`. Any other name gives an empty desk on the same tape."""
    shutil.unpack_archive(STORED / "folder.zip", place)
    calendar.calendar_for()
    shutil.copytree(calendar.cache_folder, place / name / "cache")
    return Desk(place / name, SimpleNamespace(folder=place / "tape"))


def visit(desk, get, post=(), token="agent"):
    asked = json.dumps({"token": RECORDS["tokens"][token], "get": list(get), "post": list(post)})
    command = [sys.executable, "-m", "tests.promises.visitor"]
    done = subprocess.run(command, input=asked, env=desk.environment, cwd=desk.home, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def losses(then, now, where=""):
    """Each stored value that is gone or has changed. A later release may add fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [loss for key in then for loss in losses(then[key], now.get(key, "<absent>"), f"{where}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [loss for n, each in enumerate(then) for loss in losses(each, now[n], f"{where}[{n}]")]
    return [] if then == now else [f"{where} was {then!r} and is {now!r}"]


@contextmanager
def listening():
    """Be the stored model and destination. Yields each request's path and Authorization header."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            requests.append((self.path, self.headers["Authorization"]))
            self.send_response(401 if self.headers["Authorization"] else 200)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    one_at_a_time = FileLock(Path(tempfile.gettempdir()) / f"desk-tests-{PORT}.lock")
    with one_at_a_time, HTTPServer(("127.0.0.1", PORT), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield requests
        finally:
            server.shutdown()
