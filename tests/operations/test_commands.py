"""The commands that IT staff run, as real processes."""

import re
import runpy
import shutil
import subprocess
import sys
import zipfile

import pytest

from mlcore.errors import ModelUnavailable
from mlcore.hub import _REVISIONS, ModelSettings
from sourcemark.cli import COMMANDS
from tests.processes import COMMAND, ROOT, environment, free_port, laptop, sourcemark

HTTPS = {"SOURCEMARK_URL": "https://essays.example.org"}


def test_a_new_installation_is_led_from_doctor_to_its_first_admin(tmp_path):
    settings = {**laptop(tmp_path), **HTTPS}
    assert b"Run: sourcemark migrate" in sourcemark("doctor", status=1, **settings)[0]
    assert sourcemark("migrate", **settings) == (b"", "")
    assert b"Run: sourcemark setup-link" in sourcemark("doctor", **settings)[0]
    link, _ = sourcemark("setup-link", **settings)
    assert link.startswith(b"https://essays.example.org/welcome/")


def test_a_database_that_does_not_answer_is_named(tmp_path):
    url = f"postgres://sourcemark:hush@127.0.0.1:{free_port()}/sourcemark"
    settings = {**laptop(tmp_path), "DATABASE_URL": url}
    report = sourcemark("doctor", status=1, **settings)[0].decode()
    error = sourcemark("migrate", status=1, **settings)[1]
    for said in (report, error):
        assert "The database cannot be used" in said
        assert "hush" not in said


@pytest.mark.parametrize(
    "name, value",
    [
        ("SOURCEMARK_LEASE_SECONDS", "soon"),
        ("SOURCEMARK_API_RATE", "600/min"),
        ("SOURCEMARK_TIME_ZONE", "London"),
        ("SOURCEMARK_DATA_DIR", f"{__file__}/data"),
        ("REDIS_URL", "localhost"),
        ("DATABASE_URL", "postgres://sourcemark:hush/up@127.0.0.1/sourcemark"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, name, value):
    error = sourcemark("migrate", status=1, **{**laptop(tmp_path), name: value})[1]
    assert name in error
    assert "Traceback" not in error and "hush" not in error


def test_a_secret_key_may_start_with_a_dollar(tmp_path):
    sourcemark("doctor", status=1, **{**laptop(tmp_path), "SOURCEMARK_SECRET_KEY": "$" + "k" * 50})
    assert list(tmp_path.rglob("secret-key")) == []


def test_an_unknown_device_is_named():
    with pytest.raises(ModelUnavailable, match="SOURCEMARK_DEVICE must be"):
        ModelSettings(device="gpu").torch_device()


def test_the_deployment_checks_are_clean_behind_https(tmp_path):
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    settings = environment(**laptop(tmp_path), **HTTPS)
    done = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
    assert done.stdout.strip() == "System check identified no issues (0 silenced).", done.stderr


def test_the_web_process_shows_the_system_tab_without_torch(tmp_path):
    script = (
        "import sys, sourcemark.wsgi, sourcemark.urls, sourcemark.install.model_cache as models;"
        "models.models_on_disk(); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], env=environment(**laptop(tmp_path)), check=True)


@pytest.mark.parametrize("package", ["mlcore", "documents"])
def test_telemetry_is_off_before_onnxruntime_can_be_imported(package):
    script = f"import os, {package}; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    settings = environment(ORT_DISABLE_TELEMETRY=0)
    assert subprocess.check_output([sys.executable, "-c", script], env=settings).strip() == b"1"


def test_a_database_on_a_full_disk_is_backed_up_to_another(tmp_path):
    small = tmp_path / "small"
    small.mkdir()
    mounted = ["unshare", "-rm", "sh", "-ec", 'mount -t tmpfs -o size=4m none "$0"; "$@"', small]
    if not shutil.which("unshare") or subprocess.call([*mounted, "true"]):
        pytest.skip("A small disk cannot be made here.")
    script = '"$@" migrate; ! cat /dev/zero > "$0/filler"; "$@" backup "$0.zip"'
    command = [*mounted, "sh", "-ec", script, small, *COMMAND]
    subprocess.run(command, env=environment(**laptop(small)), check=True)
    assert "manifest.json" in zipfile.ZipFile(f"{small}.zip").namelist()


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for Python is a shell script.")
def test_run_replaces_an_environment_whose_python_has_no_wheels(tmp_path, monkeypatch):
    run = runpy.run_path(shutil.copy(ROOT / "run", tmp_path))
    python = tmp_path / ".venv/bin/python"
    python.parent.mkdir(parents=True)
    newer = "import sys; sys.version_info = (3, 15, 0); exec(sys.argv[-1])"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{newer}" "$@"\n')
    python.chmod(0o700)
    assert run["is_supported"](sys.executable)
    monkeypatch.setitem(run["main"].__globals__, "make_environment", lambda: sys.exit("replaced"))
    with pytest.raises(SystemExit, match="replaced"):
        run["main"]()


def test_models_are_carried_to_a_computer_with_no_internet(tmp_path):
    names = {"SOURCEMARK_ENCODER": "school/encoder", "SOURCEMARK_READER": "school/reader"}
    for name in {*names.values(), ModelSettings.from_environment(names).entailment}:
        model = tmp_path / "online" / f"models--{name.replace('/', '--')}"
        snapshot = model / "snapshots" / _REVISIONS.get(name, "abc")
        for folder in (model / "blobs", model / "refs", snapshot):
            folder.mkdir(parents=True)
        (model / "refs/main").write_text(snapshot.name)
        for file in ("config.json", "tokenizer.json", "model.safetensors"):
            (model / "blobs" / file).write_text(name.partition("/")[2])
            (snapshot / file).symlink_to(f"../../blobs/{file}")
    online = {**names, "HF_HUB_CACHE": tmp_path / "online"}
    offline = {**names, "HF_HUB_CACHE": tmp_path / "offline"}
    stick = tmp_path / "stick"

    assert "no whole copy" in sourcemark("fetch-models", "--from", stick, status=1, **offline)[1]
    sourcemark("fetch-models", "--to", stick, **online)
    assert not any(path.is_symlink() for path in stick.rglob("*"))
    sourcemark("fetch-models", "--from", stick, **offline)
    reader = tmp_path / "offline/models--school--reader/snapshots/abc"
    assert f"school/reader: {reader}" in sourcemark("fetch-models", **offline)[0].decode()
    assert (reader / "model.safetensors").read_text() == "reader"


def test_every_setting_and_command_is_documented():
    page = (ROOT / "docs" / "configuration.md").read_text(encoding="utf-8")
    sources = (
        "sourcemark/settings.py",
        "sourcemark/install/data_folder.py",
        "mlcore/hub.py",
        "accounts/sso/provider.py",
    )
    code = "".join((ROOT / name).read_text(encoding="utf-8") for name in sources)
    pattern = r"SOURCEMARK_[A-Z0-9_]*[A-Z0-9]\b"
    assert set(re.findall(pattern, page)) == set(re.findall(pattern, code))
    assert [name for name in COMMANDS if f"`{name}" not in page] == []
