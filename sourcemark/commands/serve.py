"""`sourcemark serve`: the app, its workers and the sweeper, on this computer."""

import os
import socket
import sys
from collections.abc import Callable

from django.conf import settings
from django.db import connection

from accounts.links import first_admin_path
from mlcore.errors import ModelUnavailable
from mlcore.hub import fetch_model
from sourcemark.commands.migrate import migrate
from sourcemark.commands.web import address_parser, check_free
from sourcemark.install.model_cache import model_names
from sourcemark.processes.supervisor import Supervisor

_EVERYWHERE = ("0.0.0.0", "::")


def main(arguments: list[str]) -> int:
    options = address_parser("serve", __doc__).parse_args(arguments)
    return serve(options.host, options.port, _first_start)


def serve(host: str, port: int, prepare: Callable[[str], list[str]]) -> int:
    """Runs every process. `prepare` gets the app's address first, and returns lines to print."""
    check_free(host, port)
    migrate()
    _fetch_models()
    local = "127.0.0.1" if host in _EVERYWHERE else host
    url = settings.PUBLIC_URL or f"http://{f'[{local}]' if ':' in local else local}:{port}"
    lines = prepare(url)
    connection.close()
    if not settings.PUBLIC_URL and host not in settings.ALLOWED_HOSTS:
        os.environ.setdefault("SOURCEMARK_HOSTS", "*")  # a laptop's address changes with the room

    children = [
        ["web", "--host", host, "--port", str(port)],
        ["worker", "--queues", "drafts,grading"],
        ["worker", "--queues", "reading"],
        ["worker", "--queues", "training", "--threads", str(max(1, (os.cpu_count() or 2) // 2))],
        ["scheduler"],
    ]
    with Supervisor(children) as supervisor:
        while not _answers(local, port):
            if not supervisor.keep_alive(0.2):
                return 0
        print(f"Sourcemark is running at {url}/ (Ctrl-C stops it)", *lines, sep="\n", flush=True)
        supervisor.run()
    return 0


def _first_start(url: str) -> list[str]:
    path = first_admin_path()
    return [f"Create the admin account with this one-time link: {url}{path}"] if path else []


def _fetch_models() -> None:
    for name in model_names():
        try:
            fetch_model(name)
        except ModelUnavailable as error:
            print(f"{error} Essays will wait until it is there.", file=sys.stderr)


def _answers(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
