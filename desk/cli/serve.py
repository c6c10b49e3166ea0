"""desk serve, demo and worker"""

import gc
import os
import signal
import socket
import sys
import threading
import webbrowser
from typing import Annotated

import typer

from desk.cli.output import note, start
from research.core.errors import RefusedError

app = typer.Typer()
Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535)]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open the browser.")]
_ANY = ("0.0.0.0", "::")


@app.command()
def demo(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    no_browser: NoBrowser = False,
    reset: Annotated[bool, typer.Option("--reset", help="Start the sample again from its first morning.")] = False,
) -> None:
    """Open the sample desk: a fictional market, with no key and no data vendor."""
    from desk.sample.folder import use_sample_folder

    listener = _listen(host, port)
    use_sample_folder(reset)
    start()
    from desk.sample.seed import seed_sample

    seed_sample(note)
    _serve(listener, host, no_browser)


@app.command()
def serve(host: Host = "127.0.0.1", port: Port = 8000, no_browser: NoBrowser = False) -> None:
    """Start your desk: the web server and its workers. Ctrl-C stops both."""
    listener = _listen(host, port)
    start()
    _serve(listener, host, no_browser)


@app.command()
def worker() -> None:
    """Start more workers for the same desk, with no web server. Ctrl-C stops them."""
    start()
    from desk.worker.supervisor import supervised_cluster

    _exit_on_signals()
    with supervised_cluster():
        print("The workers are running (Ctrl-C stops them).", flush=True)
        threading.Event().wait()


def _exit_on_signals() -> None:
    """Leaving by an exception lets the cluster be stopped too. Uvicorn raises its signal again once it has stopped."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise RefusedError(f"Cannot listen on {host}:{port} ({cause}). Choose another with --port or --host.") from None
    # asyncio does this only for sockets that it made. Without it, every reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _serve(listener: socket.socket, host: str, no_browser: bool) -> None:
    import uvicorn
    from django.conf import settings
    from django.urls import reverse

    from desk.accounts.owner import setup_token
    from desk.asgi import application
    from desk.worker.supervisor import supervised_cluster

    _exit_on_signals()
    name = "127.0.0.1" if host in _ANY else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    url = f"http://{name}:{listener.getsockname()[1]}"
    print(f"Research Desk is at {url}/ (Ctrl-C stops it).", flush=True)
    if token := setup_token():
        url += reverse("create_owner", args=[token])
        print(f"Create the owner's account with this one-time link: {url}", flush=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    config = uvicorn.Config(application, log_level="warning", proxy_headers=False, timeout_graceful_shutdown=2)
    gc.freeze()  # Or every few pages pause while the collector walks all the loaded modules.
    with supervised_cluster():
        uvicorn.Server(config).run([listener])
