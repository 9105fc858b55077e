"""What can be checked of docker/ without an engine."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import processes
from tests.processes import ROOT, eventually

SECRETS = {
    "SOURCEMARK_URL": "https://essays.example.org",
    "SOURCEMARK_SECRET_KEY": "0123456789abcdef" * 4,
    "POSTGRES_PASSWORD": "one",
    "REDIS_PASSWORD": "two",
}
ENTRY = ["sh", ROOT / "docker" / "entry.sh"]


def run(command, environment):
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def compose():
    for command in (["docker-compose"], ["docker", "compose"]):
        if shutil.which(command[0]) and run([*command, "version"], None).returncode == 0:
            file = ["--file", ROOT / "docker" / "compose.yaml", "--env-file", os.devnull]
            return [*command, *file, "config", "--format", "json"]
    return pytest.skip("Docker Compose is not installed.")


def test_the_compose_file_is_valid_and_has_a_worker_for_each_queue(compose):
    done = run(compose, {**os.environ, **SECRETS})
    assert done.returncode == 0, done.stderr
    services = json.loads(done.stdout)["services"]
    commands = [service["command"] for service in services.values()]
    queues = {name for words in commands if words[0] == "worker" for name in words[2].split(",")}
    assert queues == {"drafts", "grading", "reading", "training"}
    assert [name for name, one in services.items() if "test" not in one["healthcheck"]] == [
        "prepare"
    ]
    ports = [port for service in services.values() for port in service.get("ports", ())]
    assert [port["host_ip"] for port in ports] == ["127.0.0.1"]


@pytest.mark.parametrize("name", SECRETS)
def test_the_compose_file_has_no_default_secret(compose, name):
    done = run(compose, {**os.environ, **SECRETS, name: ""})
    assert done.returncode != 0
    assert name in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="The script is for the Linux image.")
def test_the_entry_script_prepares_serves_and_checks_health(tmp_path):
    port = str(processes.free_port())
    settings = processes.environment(
        **processes.laptop(tmp_path),
        **SECRETS,
        SOURCEMARK_ENCODER=tmp_path / "offline",
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    )
    refused = run([*ENTRY, "prepare"], {**settings, "SOURCEMARK_SECRET_KEY": "short"})
    assert (refused.returncode, "openssl rand" in refused.stderr) == (1, True)

    started = [subprocess.Popen([*ENTRY, "web", "--port", port], env=settings)]
    try:
        eventually(lambda: processes.listening(int(port)))
        assert run([*ENTRY, "ready", port], settings).returncode == 1
        prepared = run([*ENTRY, "prepare"], settings)
        assert (prepared.returncode, "Essays will wait" in prepared.stderr) == (0, True)
        assert run([*ENTRY, "ready", port], settings).returncode == 0

        assert run([*ENTRY, "doctor", "--alive"], settings).returncode == 1
        started.append(subprocess.Popen([*ENTRY, "scheduler"], env=settings))
        eventually(lambda: run([*ENTRY, "doctor", "--alive"], settings).returncode == 0)
    finally:
        for process in started:
            process.terminate()
            process.wait(60)
