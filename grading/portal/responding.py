"""A student ticks off next steps, and replies to their teacher."""

from dataclasses import dataclass

from django.db import transaction

from accounts.errors import Refused
from accounts.versions import check_version, version_of
from assignments.locks import lock_submission
from assignments.models import Submission
from documents.cleaning import clean_text
from grading.feedback.annotations import NOTE, Annotation
from grading.feedback.content import Feedback
from grading.models import Reply, Tick
from grading.portal.drafts import Draft, draft_of
from grading.portal.overview import Standing

MAX_REPLY_CHARACTERS = 1000
_CHANGED = "Your teacher has changed this feedback. Open the page again to see it."


@dataclass(frozen=True)
class Thread:
    """The teacher's comment or one of their notes, and the student's reply to it."""

    note: Annotation
    name: str
    words: str  # of the essay, which the note is on
    reply: str

    @property
    def version(self) -> str:
        return version_of(self.reply)


def threads(draft: Draft, standing: Standing) -> list[Thread]:
    sent = Reply.objects.filter(submission=draft.id, student=standing.student)
    replies = dict(sent.values_list("key", "text"))
    return [
        Thread(note, name, draft.feedback.words(note), replies.get(note.key, ""))
        for name, note in _said(draft.feedback).items()
    ]


def ticked(draft: Draft, standing: Standing) -> set[str]:
    """The keys of the steps that the student has ticked off."""
    ticks = Tick.objects.filter(submission=draft.id, student=standing.student)
    return set(ticks.values_list("key", flat=True))


@transaction.atomic
def tick(*, submission: Submission, standing: Standing, key: str, done: bool) -> None:
    steps = draft_of(lock_submission(submission.pk)).feedback.steps
    if key not in [step.key for step in steps]:
        raise Refused(_CHANGED)
    if done:
        Tick.objects.get_or_create(submission=submission, student=standing.student, key=key)
    else:
        Tick.objects.filter(submission=submission, student=standing.student, key=key).delete()


@transaction.atomic
def reply(*, submission: Submission, standing: Standing, key: str, text: str, version: str) -> str:
    """Sends, replaces or, with no words, takes back a reply. Returns its new version."""
    if standing.closed:
        raise Refused("This class is closed, so your teacher would not see a reply.")
    text = clean_text(text)
    if len(text) > MAX_REPLY_CHARACTERS:
        raise Refused(f"A reply can have at most {MAX_REPLY_CHARACTERS:,} characters.")
    every = threads(draft_of(lock_submission(submission.pk)), standing)
    thread = next((one for one in every if one.note.key == key), None)
    if thread is None:
        raise Refused(_CHANGED)
    if text != thread.reply:
        message = f"You have already replied from another tab or device: “{thread.reply}”."
        check_version(version, thread.version, f"{message} Send again to replace that.")
        row = {"submission": submission, "student": standing.student, "key": key}
        Reply.objects.filter(**row).delete()
        if text:
            Reply.objects.create(**row, note=thread.note.text, text=text)
    return version_of(text)


def _said(feedback: Feedback) -> dict[str, Annotation]:
    comment = {"The comment": Annotation(NOTE, text=feedback.comment)} if feedback.comment else {}
    return comment | {f"Note {number}": note for number, note in enumerate(feedback.notes, 1)}
