"""A prompt's pictures, from the editor to the student and to another school."""

import base64
import io
import json
import re
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from accounts.errors import Refused
from accounts.tokens import create_token
from assignments.files import store_file
from assignments.models import Prompt
from assignments.pictures import PictureSpec, keep_picture
from assignments.prompt_files import export_prompts, import_prompts
from assignments.prompts import create_prompt
from tests.making import SPEC, make_assignment, make_class, student_user
from tests.sending import blank_picture

DOG = 'A dog with a "ball"'
STORY = replace(SPEC, pictures=(PictureSpec(DOG, data=blank_picture()),))
FORM = {"title": "Story", "instructions": "Tell the story.", "criterion-name": "Overall"}
FORM |= {
    f"criterion-{k}": v for k, v in {"minimum": 0, "maximum": 4, "step": 1, "weight": 1}.items()
}


def test_a_student_sees_each_picture_with_its_description(classroom, students, client):
    assignment = make_assignment(classroom, STORY)
    client.force_login(student_user(students[0]))
    page = client.get(reverse("my-task", args=[assignment.pk])).text
    [address] = re.findall(r'<img src="(.*?)" alt="A dog with a &quot;ball&quot;"', page)
    assert Image.open(io.BytesIO(client.get(address).content)).size == (64, 64)


def test_the_editor_takes_a_picture_and_wants_its_description(owner_client):
    def post(**more):
        return owner_client.post(reverse("prompt-new"), FORM | more)

    files = [SimpleUploadedFile("dog.png", blank_picture()), SimpleUploadedFile("a.txt", b"Text")]
    page = post(**{"picture-upload": files, "button": "look"})
    assert "a.txt was not added. This is not a picture" in page.text
    row = {"picture-key": page.context["sheet"].pictures[0].key}
    assert "Picture 1’s description cannot be empty" in post(**row).text
    post(**row, **{"picture-description": DOG})
    assert [p.description for p in Prompt.objects.get().latest.picture_list] == [DOG]


def test_an_exported_prompt_keeps_its_pictures(teacher, outsider):
    exported = export_prompts([create_prompt(owner=teacher, spec=STORY).latest])
    [copy] = import_prompts(owner=outsider, data=exported)
    assert export_prompts([copy.latest]) == exported
    assert import_prompts(owner=outsider, data=exported) == []
    [picture] = json.loads(exported)["prompts"][0]["pictures"]
    assert (picture["description"], base64.b64decode(picture["data"])[:2]) == (DOG, b"\xff\xd8")


def test_the_api_keeps_pictures_that_it_is_not_sent(teacher, client):
    prompt = create_prompt(owner=teacher, spec=STORY)
    url, token = f"/api/v1/prompts/{prompt.pk}/", create_token(user=teacher, name="Test")
    options = {"headers": {"Authorization": f"Bearer {token}"}, "content_type": "application/json"}
    body = client.get(url, **options).json()
    assert client.put(url, body, **options).json()["pictures"] == (pictures := body.pop("pictures"))
    assert (
        client.put(url, body | {"instructions": "New."}, **options).json()["pictures"] == pictures
    )
    new = {"description": "A cat", "data": base64.b64encode(blank_picture()).decode()}
    assert (
        len(client.put(url, body | {"pictures": [*pictures, new]}, **options).json()["pictures"])
        == 2
    )


def test_no_other_stored_file_can_become_a_picture(teacher):
    essay = store_file(name="essay.png", data=blank_picture())
    with pytest.raises(Refused, match="no longer here"):
        create_prompt(owner=teacher, spec=replace(SPEC, pictures=(PictureSpec(DOG, essay.key),)))


def test_a_key_opens_a_picture_only_for_those_who_may_see_its_prompt(
    classroom, students, teacher, outsider, client
):
    def opens(user):
        client.force_login(user)
        return client.get(reverse("prompt-picture", args=[key])).status_code == 200

    key = keep_picture(blank_picture(), teacher)
    spec = replace(SPEC, pictures=(PictureSpec(DOG, key),))
    stranger = student_user(make_class(outsider).students.first())
    people = [teacher, student_user(students[0]), outsider, stranger]
    assert list(map(opens, people)) == [True, False, False, False]
    make_assignment(classroom, spec)
    assert list(map(opens, people)) == [True, True, False, False]
    with pytest.raises(Refused, match="no longer here"):
        create_prompt(owner=outsider, spec=spec)
    Prompt.objects.update(status=Prompt.Status.PUBLISHED)
    assert list(map(opens, people)) == [True, True, True, False]
