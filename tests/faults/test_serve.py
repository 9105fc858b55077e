"""Nothing outlives a killed `serve`. The browser journeys end theirs with Ctrl-C."""

import subprocess
import sys

import psutil
import pytest
import requests

from tests import processes
from tests.processes import eventually, running


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_no_process_outlives_serve(tmp_path):
    port, settings = processes.free_port(), processes.laptop(tmp_path)
    settings["SOURCEMARK_READER"] = settings["SOURCEMARK_ENCODER"] = tmp_path / "no-model"
    serve = psutil.Popen(
        [*processes.COMMAND, "serve", "--port", str(port)],
        env=processes.environment(**settings),
        stdout=subprocess.PIPE,
        text=True,
    )
    with serve:
        try:
            assert "is running" in serve.stdout.readline()
            link = serve.stdout.readline().split()[-1]
            assert requests.get(link, timeout=120).status_code == 200
            eventually(lambda: b"every queue are running" in doctor(settings))
            children = serve.children(recursive=True)
        finally:
            serve.kill()
    assert len(children) == 5
    eventually(lambda: not any(map(running, children)))
    assert b"Sourcemark is not running" in doctor(settings)


def doctor(settings):
    command, environment = [*processes.COMMAND, "doctor"], processes.environment(**settings)
    return subprocess.run(command, env=environment, capture_output=True, check=False).stdout
