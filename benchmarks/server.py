"""The real `desk serve`, and signed-in readers of it."""

import re
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx

from benchmarks.measuring import environment_of

DESK, LONGEST_WAIT = [sys.executable, "-m", "desk"], 300
NewReader = Callable[[], httpx.Client]
_SIGN_IN = """
from desk.startup import start
start()
from django.contrib.auth.models import User
from django.test import Client
client, owner = Client(), User.objects.first() or User.objects.create_superuser("owner")
client.force_login(owner, "django.contrib.auth.backends.ModelBackend")
print(client.session.session_key)
"""


@contextmanager
def running_desk(folder: Path) -> Iterator[tuple[int, NewReader]]:
    """Yields the server's process id, and a way to make readers."""
    environment, command = environment_of(folder), [*DESK, "serve", "--port", "0", "--no-browser"]
    session = subprocess.check_output([sys.executable, "-c", _SIGN_IN], env=environment, text=True).strip()
    options = {"cookies": {"sessionid": session}, "timeout": LONGEST_WAIT, "trust_env": False}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+\d", server.stdout.readline())[0]
            yield server.pid, partial(httpx.Client, base_url=url, **options)
        finally:
            server.send_signal(signal.SIGINT)
