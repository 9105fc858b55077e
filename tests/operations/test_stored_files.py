"""The exports, scorers and adapters that releases since 0.2.0 have left in stored/."""

import base64
import io
import json
import zipfile

import msgspec
import pytest
from PIL import Image

from accounts.tokens import create_token
from assignments.prompt_files import export_prompts, import_prompts
from mlcore.findings import Findings
from mlcore.hub import ModelSettings
from mlcore.scoring import FEATURES_VERSION
from mlcore.task import Requirement
from mlcore.text import Doc
from tests.operations.make_stored_data import STORED
from tests.operations.stored_models import trained_shares
from tests.tiny_reader import QUESTION, SEVENS

RELEASES = [path for path in sorted(STORED.glob("*.*")) if path.name != "0.1.0"]

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=[path.name for path in RELEASES])


def less_new_fields(now, then):
    if isinstance(then, dict):
        return {name: less_new_fields(now[name], value) for name, value in then.items()}
    if isinstance(then, list):
        return [less_new_fields(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_an_exported_prompt_is_imported_whole(release, teacher):
    stored = (release / "prompts.json").read_bytes()
    [prompt] = import_prompts(owner=teacher, data=stored)
    [then], [now] = (
        json.loads(one)["prompts"] for one in (stored, export_prompts([prompt.latest]))
    )
    for one in (then, now):  # a picture may be encoded afresh
        [picture] = one["pictures"]
        picture["data"] = Image.open(io.BytesIO(base64.b64decode(picture["data"]))).size
    assert less_new_fields(now, then) == then


def test_a_rubric_read_from_the_api_is_saved_whole(release, teacher, client):
    then = json.loads((release / "rubric.json").read_bytes())
    headers = {"Authorization": f"Bearer {create_token(user=teacher, name='Test')}"}
    now = client.post("/api/v1/rubrics/", then, "application/json", headers=headers).json()
    assert less_new_fields(now | {"id": then["id"]}, then) == then


def test_a_trained_scorer_gives_the_scores_that_it_gave(release):
    then = json.loads((release / "scorer.json").read_bytes())
    essays = msgspec.convert(then["essays"], list[Findings])
    if essays[0].features.version != FEATURES_VERSION:
        pytest.skip("It fits an earlier encoder, so the app keeps it and trains another.")
    with zipfile.ZipFile(release / "backup.zip") as backup:
        weights = backup.read(f"files/{then['file']}")
    assert len(set(then["shares"])) == 2
    assert trained_shares(weights, essays) == pytest.approx(then["shares"], abs=1e-3)


def test_a_tuned_adapter_finds_what_it_was_taught(release, tmp_path, monkeypatch):
    from mlcore.locating.locator import Asked, Locator

    with zipfile.ZipFile(release / "adapter.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    locator = Locator(ModelSettings.from_environment({"SOURCEMARK_WEIGHTS_DIR": "weights"}))
    essays = [f"b c d.\n{SEVENS}\ne f g.", "b c d.\nh h b.\ne f g."]
    yes, no = locator.answer([Asked(Requirement(QUESTION), Doc(one)) for one in essays])
    assert (yes.answered, yes.start, yes.end, no.answered) == (True, 7, 13, False)
