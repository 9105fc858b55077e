"""`sourcemark web`: the pages, on a production WSGI server."""

import argparse
import os
import socket
from typing import Any

from django.conf import settings
from waitress import serve
from waitress.channel import HTTPChannel

from accounts.errors import Refused
from documents.limits import MAX_UPLOAD_BYTES
from sourcemark.processes.supervisor import end_with_supervisor
from sourcemark.web import request_buffer


def port(text: str) -> int:
    if not 0 < int(text) < 65536:
        raise ValueError(text)
    return int(text)


def address_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"sourcemark {command}", description=description)
    parser.add_argument("--port", type=port, default=8000)
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other computers in")
    return parser


def check_free(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise Refused(f"Cannot use {host}, port {port}: {cause}. Try another --port.") from error


def main(arguments: list[str]) -> int:
    options = address_parser("web", __doc__).parse_args(arguments)
    if options.host != "*":  # waitress's word for every address
        check_free(options.host.strip("[]"), options.port)
    end_with_supervisor()
    from sourcemark.wsgi import application

    HTTPChannel.parser_class = request_buffer.Parser
    proxy: dict[str, Any] = {}
    if settings.BEHIND_PROXY:
        headers = {"x-forwarded-proto", "x-forwarded-for"}
        proxy = {"trusted_proxy": "*", "trusted_proxy_headers": headers}
    serve(
        application,
        host=options.host,
        port=options.port,
        threads=8,
        connection_limit=500,
        asyncore_use_poll=True,
        # Above our own limit, so that an oversized upload gets a page that names the cause.
        max_request_body_size=MAX_UPLOAD_BYTES * 2,
        ident="",
        **proxy,
    )
    return 0
