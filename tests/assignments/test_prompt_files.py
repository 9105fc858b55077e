import json
import re
from dataclasses import replace

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from assignments.models import Prompt
from assignments.prompt_files import export_prompts, read_prompts
from assignments.prompts import RequirementSpec, create_prompt
from assignments.rubrics.shipped import RUBRICS
from tests.making import SPEC

EXAM = replace(
    SPEC,
    title="Café “email”",
    grade_level="B1",
    articles=(),
    requirements=(RequirementSpec("Apologise", "Why am I sorry?"),),
    criteria=RUBRICS["exam"].criteria,
)
MINIMAL = {
    "title": "T",
    "instructions": "Write.",
    "criteria": [{"name": "A", "minimum": 0, "maximum": 4}],
}


def file_of(*prompts, **top):
    return json.dumps(
        {"format": "sourcemark-prompts", "version": 1, "prompts": prompts, **top}
    ).encode()


def send(client, data):
    upload = {"file": SimpleUploadedFile("prompts.json", data)}
    return client.post(reverse("prompts-import"), upload, follow=True).text


def test_an_export_imports_whole_and_only_once(client, teacher, outsider):
    for spec in (SPEC, EXAM):
        create_prompt(owner=teacher, spec=spec)
    client.force_login(teacher)
    data = client.get(reverse("prompts-export")).content
    assert read_prompts(data) == [SPEC, EXAM]

    client.force_login(outsider)
    assert "Imported 2 new prompts" in send(client, data)
    assert "already have every prompt" in send(client, data)
    assert client.get(reverse("prompts-export")).content == data


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(teacher, encoding):
    text = export_prompts([create_prompt(owner=teacher, spec=EXAM).latest]).decode()
    assert read_prompts(text.replace("\n", "\r\n").encode(encoding)) == [EXAM]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b" ", "It is empty"),
        (bytes(range(256)), "is not text"),
        (file_of(MINIMAL)[:-9], "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[1]", "not a file of prompts"),
        (file_of(MINIMAL, version=2), "not in version 1"),
        (file_of(), "holds no prompts"),
        (file_of({**MINIMAL, "title": 5}), "$.prompts[0].title"),
        (file_of({**MINIMAL, "requirments": []}), "requirments"),
        (file_of(MINIMAL, {**MINIMAL, "instructions": ""}), "Prompt 2: The instructions cannot"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_fault_and_imports_nothing(owner_client, data, reason):
    page = send(owner_client, data)
    assert "Nothing was imported from prompts.json" in page
    assert reason in page
    assert not Prompt.objects.exists()


def test_the_example_in_the_docs_imports():
    docs = (settings.STATICFILES_DIRS[0].parent / "docs" / "prompts.md").read_text(encoding="utf-8")
    [spec] = read_prompts(re.search(r"```json\n(.*?)```", docs, re.DOTALL)[1].encode())
    assert spec.criteria[0].levels
