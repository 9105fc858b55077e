"""Starts `demo` as a user would, with the real models."""

import os
import signal
import subprocess
from contextlib import contextmanager

import psutil

from tests import processes


@contextmanager
def running_demo(folder):
    """Yields the app's address and what it printed. On leaving, Ctrl-C must stop every process."""
    port, output = processes.free_port(), folder / "output"
    offline = os.environ.get("HF_HUB_OFFLINE", "0")  # a first run has models to download
    with output.open("wb") as log:
        server = psutil.Popen(
            [*processes.COMMAND, "demo", "--port", str(port)],
            env=processes.environment(**processes.laptop(folder), HF_HUB_OFFLINE=offline),
            stdout=log,
            stderr=subprocess.STDOUT,
        )

    def printed():
        assert server.poll() is None, output.read_text()
        return "is running at" in output.read_text() and output.read_text()

    try:
        yield f"http://127.0.0.1:{port}", processes.eventually(printed, 600)
    finally:
        family = server.children(recursive=True) if server.poll() is None else []
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
        processes.eventually(lambda: not any(map(processes.running, family)), 30)
    assert "Traceback" not in output.read_text(), output.read_text()
    report, _ = processes.sourcemark("doctor", **processes.laptop(folder / "demo"))
    assert b"Sourcemark is not running" in report
