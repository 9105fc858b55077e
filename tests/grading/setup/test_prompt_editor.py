from datetime import timedelta
from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from assignments.models import Prompt
from assignments.prompts import spec_of
from documents.read import Document
from grading.feedback.articles import sentences_of
from grading.models import ArticleFile, Job, Lane, Trial
from grading.queue import claiming
from grading.setup.prompt_editor.previews import discard_old_previews
from tests.making import ARTICLE, ESSAY, run_jobs

pytestmark = pytest.mark.services


class Editor(HTMLParser):
    """Sends back what a browser would: the fields of the last page, with any changes."""

    def __init__(self, client, url=None):
        super().__init__()
        self.client, self.url = client, url or reverse("prompt-new")
        self._read(client.get(self.url))

    def press(self, button, **changes):
        changes = {name.replace("_", "-"): value for name, value in changes.items()}
        data = {**self.fields, **changes, "button": button}
        return self._read(self.client.post(self.url, data, follow=True))

    def _read(self, response):
        self.fields, self._open = {}, None
        self.feed(response.text.replace(">\n", ">"))
        return response.text

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("input", "textarea", "select") and given.get("type") != "file":
            self._values = self.fields.setdefault(given["name"], [])
            self._values.append(given.get("value", ""))
            self._open = tag
        elif tag == "option" and "selected" in given:
            self._values[-1] = given["value"]

    def handle_data(self, data):
        if self._open == "textarea":
            self._values[-1] += data

    def handle_endtag(self, tag):
        self._open = None if tag == "textarea" else self._open


@pytest.fixture
def editor(owner_client):
    return Editor(owner_client)


@pytest.fixture
def editing(owner_client, assignment):
    return Editor(owner_client, reverse("prompt-edit", args=[assignment.version.prompt_id]))


def test_requirements_are_proposed_normalised_split_and_saved(editor):
    instructions = "Write to Sam.\n- Explain why you were late\n- Say when and where you can meet"
    page = editor.press("propose", title="Late", instructions=instructions)
    assert "Why I was late" in page
    assert "This asks for 2 things" in page
    editor.press("split 1")
    editor.press("raise requirement 2")
    editor.press("start rubric", start="exam", requirement_question=["Why was I late?", "", ""])
    assert "Saved" in editor.press("save")

    version = Prompt.objects.get().latest
    assert [(r.text, r.question) for r in version.requirement_list] == [
        ("Explain why you were late", "Why was I late?"),
        ("Say where you can meet", ""),
        ("Say when you can meet", ""),
    ]
    assert [c.trait or c.basis for c in version.rubric] == [
        "requirements",
        "other",
        "cohesion",
        "grammar",
    ]
    assert version.article_list == []


def test_proposing_again_adds_nothing_twice(editor):
    editor.press("propose", instructions="Explain why you were late.")
    assert "find any more requirements" in editor.press("propose")
    assert editor.fields["requirement-text"] == ["Explain why you were late"]


def test_levels_stay_with_their_criterion_when_rows_move(editor):
    editor.press("add criterion")
    editor.press("add level 1", criterion_name=["Evidence", "Style"], criterion_step=["1", "0.5"])
    editor.press("add level 1")
    editor.press("raise criterion 1", level_1_text=["Flat", "Lively"])
    editor.press("remove criterion 1")
    editor.press("save", title="T", instructions="Write.")
    [criterion] = Prompt.objects.get().latest.rubric
    assert (criterion.name, criterion.levels) == ("Style", [[0, "Flat"], [0.5, "Lively"]])


@pytest.mark.parametrize("button", ["remove article 7", "split x", "use rubric", "add", ""])
def test_a_button_that_no_longer_applies_changes_nothing(editing, button):
    before = {**editing.fields, "csrfmiddlewaretoken": None}
    editing.press(button)
    assert {**editing.fields, "csrfmiddlewaretoken": None} == before


@pytest.mark.parametrize(("highest", "reason"), [("four", "must be a number"), ("0", "above")])
def test_a_refused_form_keeps_all_that_was_typed(editing, highest, reason):
    typed = {"article_text": ["</textarea><b>New"], "criterion_maximum": [highest], "essay": ["Hi"]}
    expected = editing.fields | {name.replace("_", "-"): value for name, value in typed.items()}
    assert reason in editing.press("save", **typed)
    for fields in (editing.fields, expected):
        del fields["csrfmiddlewaretoken"]
    assert editing.fields == expected


def test_saving_unchanged_makes_no_version_and_a_change_says_that_it_does(submission, editing):
    prompt = submission.assignment.version.prompt
    before = spec_of(prompt.latest)
    editing.press("save")
    assert (prompt.latest.number, spec_of(prompt.latest)) == (1, before)

    editing = Editor(editing.client, editing.url)
    assert "makes a new version" in editing.press("look")
    assert "Saved as version 2" in editing.press("save", instructions="Changed.")
    assert spec_of(prompt.latest).requirements == before.requirements


def test_a_changed_article_gets_new_main_points(assignment, editing):
    Job.objects.all().delete()
    editing.press("save", article_text="Otters eat fish.")
    assert sorted(job.kind for job in Job.objects.all()) == ["index", "refresh"]


def upload(editor, name, data):
    return editor.press("look", article_upload_0=SimpleUploadedFile(name, data))


def test_an_article_comes_from_a_file_by_way_of_the_reading_lane(editor):
    assert "Reading the_beavers.txt" in upload(editor, "the_beavers.txt", ARTICLE.encode("utf-16"))
    assert "No worker is running" in editor.press("look")
    assert "still being read" in editor.press("save", title="T", instructions="Write.")
    run_jobs(Lane.READING)
    assert "from a picture" not in editor.press("look")
    assert editor.fields["article-title"] == ["the beavers"]
    assert editor.fields["article-text"] == [ARTICLE]
    assert bytes(ArticleFile.objects.get().data) == b""


def test_text_read_from_a_picture_is_marked_for_checking(editor, monkeypatch):
    read = "grading.jobs.article.read_document_with_time_limit"
    monkeypatch.setattr(read, lambda name, data: Document("Page two", ocr=True))
    editor.press("look", article_text="Page one")
    upload(editor, "scan.png", b"picture")
    run_jobs(Lane.READING)
    assert "Check it against the original" in editor.press("look")
    assert editor.fields["article-text"] == ["Page one\n\nPage two"]


def test_an_unreadable_file_is_named_and_the_typed_text_stays(editor):
    editor.press("look", article_text="Typed", title="T", instructions="Write.")
    upload(editor, "broken.docx", b"PK\x03\x04 not really")
    run_jobs(Lane.READING)
    assert "Not saved. broken.docx: " in editor.press("save")
    assert editor.fields["article-text"] == ["Typed"]


def test_a_trial_shows_highlights_and_a_suggestion(editing):
    assert "The essay is empty" in editing.press("try")
    assert "Reading the essay" in editing.press("try", essay=ESSAY)
    run_jobs(Lane.DRAFTS)
    page = editing.press("look")
    assert "General scorer (provisional)" in page
    assert 'data-label="E1"' in page
    assert "Their dams slowed the river and cut floods by a third.</li>" in page


def test_a_trial_is_dropped_once_the_rubric_changes(editing):
    editing.press("try", essay=ESSAY)
    assert "Reading the essay" in editing.press("look", title="Renamed")
    page = editing.press("look", **{"criterion-maximum": "6"})
    assert "Try it again" in page and "Reading the essay" not in page


def test_a_failed_trial_says_why(editing):
    editing.press("try", essay=ESSAY)
    claiming.fail(Job.objects.filter(kind="trial"), claiming.STOPPED)
    page = editing.press("look")
    assert claiming.STOPPED in page
    assert "data-pending" not in page


def test_previews_are_private_and_short_lived(editing, outsider):
    editing.press("try", essay=ESSAY)
    upload(editing, "notes.txt", b"Private notes.")
    run_jobs(Lane.READING)
    editing.client.force_login(outsider)
    editing.url = reverse("prompt-new")
    page = editing.press("look")
    assert "Private notes" not in page
    assert "Reading the essay" not in page

    Trial.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    discard_old_previews()
    assert (Trial.objects.count(), ArticleFile.objects.count()) == (0, 1)
    assert not Job.objects.filter(kind="trial").exists()


def test_a_second_editor_is_told_before_replacing_the_first(editing, owner_client, assignment):
    other, prompts = Editor(owner_client, editing.url), Prompt.objects
    other.press("save", instructions="Theirs.")
    editing.press("add requirement", instructions="Mine.")
    assert "changed since this page was opened" in editing.press("save")
    assert prompts.get().latest.instructions == "Theirs."
    editing.press("save")
    assert prompts.get().latest.instructions == "Mine."


def test_a_packet_is_offered_for_splitting_into_its_sources(editor):
    packet = (
        "Source 1: Dams\n\n[1] Beavers build dams.\n\nCopyright 2020 by Li Wei.\n\n"
        "Source 2: Floods\n\n[2] Dams slow floods.\n\nWrite an essay about beavers."
    )
    assert "Split into" not in editor.press("look", article_text=ARTICLE)
    assert "Split into 2 sources" in editor.press("look", article_text=packet)
    assert "Split into" not in editor.press("split article 0")
    editor.press("save", title="Beavers")
    version = Prompt.objects.get().latest
    assert version.instructions == "Write an essay about beavers."
    assert [(article.title, article.text) for article in version.article_list] == [
        ("Source 1: Dams", "[1] Beavers build dams."),
        ("Source 2: Floods", "[2] Dams slow floods."),
    ]
    assert list(sentences_of(version.article_list[1]).values()) == ["Dams slow floods."]


def test_a_requirements_kind_is_proposed_explained_and_can_be_changed(editing):
    texts = ["Write 400-600 words", "Cite your sources"]
    page = editing.press("look", requirement_text=texts)
    assert "Count (going by the wording)" in page
    assert "Counts: 400 to 600 words." in page
    assert "Never guessed" in editing.press("look", requirement_kind=["", "teacher"])
    editing.press("save")
    assert [one.kind for one in Prompt.objects.get().latest.task.requirements] == [None, "teacher"]
