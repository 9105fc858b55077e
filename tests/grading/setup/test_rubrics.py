"""Importing, keeping and sharing rubrics, on the pages and through the API."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from accounts.tokens import create_token
from assignments.models import SavedRubric
from assignments.rubrics.saved import criteria_of, save_rubric
from assignments.rubrics.shipped import RUBRICS

BIRDS = "Criterion,Eagle,Egg\nThesis (60%),Sharp,Vague\nNeatness (40%),Tidy,Messy\nBring a pen."


def api(user):
    return Client(headers={"Authorization": f"Bearer {create_token(user=user, name='Test')}"})


def test_an_import_is_shown_and_asked_about_before_it_is_used(owner_client):
    def press(button, **fields):
        return owner_client.post(reverse("rubric-new"), {"button": button, **fields})

    shown = press("read rubric", pasted=BIRDS)
    assert "Which level is the best?" in shown.text and "Bring a pen." in shown.text
    imported = shown.context["sheet"].imported
    assert "Answer this first" in press("use rubric", imported=imported).text
    assert "or discard it" in press("save", imported=imported, rubric_name="Birds").text
    assert not SavedRubric.objects.exists()

    used = press("use rubric", imported=imported, **{"answer-order": "best-first"})
    thesis, neatness = used.context["sheet"].rubric()
    assert (thesis.trait, thesis.weight, thesis.levels[-1]) == ("claim", 60, (2, "Eagle: Sharp"))
    assert (neatness.trait, neatness.basis) == (None, "other")
    assert "waits for your scores (going by its wording)" in used.text


@pytest.mark.parametrize("fields", [{"pasted": "Hello."}, {"imported": "[1"}])
def test_what_is_no_rubric_leaves_the_form_as_it_was(owner_client, fields):
    button = "read rubric" if "pasted" in fields else "use rubric"
    typed = {"button": button, "criterion-name": "Mine", **fields}
    page = owner_client.post(reverse("prompt-new"), typed).context
    assert page["panel"].problem and [row.name for row in page["sheet"].criteria] == ["Mine"]


def test_a_shared_rubric_is_for_every_teacher_to_use_and_not_to_change(client, teacher, outsider):
    saved = save_rubric(owner=teacher, rubric=RUBRICS["short"]._replace(name="Quick write"))
    client.force_login(outsider)
    start = f"{reverse('prompt-new')}?rubric={saved.pk}"
    assert client.get(start).status_code == 404
    assert "Quick write" not in client.get(reverse("rubrics")).text

    SavedRubric.objects.update(shared=True)
    assert "Quick write" in client.get(reverse("rubrics")).text
    assert client.get(start).context["sheet"].rubric() == criteria_of(saved)
    assert client.post(reverse("rubric-delete", args=[saved.pk])).status_code == 403
    assert api(outsider).delete(f"/api/v1/rubrics/{saved.pk}/").status_code == 403


def test_the_api_reads_a_rubric_saves_it_and_makes_a_prompt_of_it(teacher):
    client = api(teacher)

    def send(route, body, method="post"):
        return getattr(client, method)(f"/api/v1/{route}", body, content_type="application/json")

    file = SimpleUploadedFile("birds.csv", BIRDS.encode())
    read = client.post("/api/v1/rubrics/read/", {"file": file}).json()
    assert [question["id"] for question in read["questions"]] == ["order"]
    read = send("rubrics/read/", {"text": BIRDS, "answers": {"order": "best-first"}}).json()
    assert (read["questions"], read["left_out"], read["possible"]) == ([], ["Bring a pen."], 100)

    rubric = {"name": "Birds", "criteria": read["criteria"]}
    saved = send("rubrics/", rubric).json()
    changes = [send(f"rubrics/{saved['id']}/", rubric | {"version": 1}, "put") for _ in range(2)]
    assert [change.status_code for change in changes] == [200, 409]

    criteria = [*saved["criteria"], {"name": "Spelling", "minimum": 0, "maximum": 2}]
    task = {"title": "Bees", "instructions": "Write an essay on bees.", "criteria": criteria}
    prompt = send("prompts/", task).json()
    assert [criterion["trait"] for criterion in prompt["criteria"]] == [
        "claim",
        None,
        "conventions",
    ]
    assert (prompt["writing"], prompt["expected_writing"]) == (None, "essay")
    changed = send(f"prompts/{prompt['id']}/", prompt | {"writing": "paragraph"}, "put").json()
    assert changed["expected_writing"] == "paragraph"


def test_a_stale_rubric_editor_is_refused_once(owner_client, teacher):
    saved = save_rubric(owner=teacher, rubric=RUBRICS["short"])
    url = reverse("rubric-edit", args=[saved.pk])
    form = {"rubric_name": "Mine", "opened": owner_client.get(url).context["sheet"].opened}
    form |= {"criterion-name": "Ideas", "criterion-minimum": 0, "criterion-maximum": 4}
    form |= {"criterion-step": 1, "criterion-weight": 1}
    SavedRubric.objects.update(name="Theirs", version=2)
    refused = owner_client.post(url, form)
    assert "Save again to replace it" in refused.text
    assert SavedRubric.objects.get().name == "Theirs"
    owner_client.post(url, form | {"opened": refused.context["sheet"].opened})
    assert SavedRubric.objects.get().name == "Mine"
