"""Sending again, changed essays, moves and the template's directions."""

import pytest
from django.urls import reverse

from accounts.errors import Refused
from assignments.models import Revision, StoredFile
from grading.feedback.content import Edits
from grading.intake import matching
from grading.intake.directions import proposed_directions, set_directions
from grading.intake.reassign import move_submission
from grading.intake.roster_match import Roll
from grading.models import Release, UploadItem
from grading.review.services import release, save_edits
from grading.submissions.services import (
    choose_draft,
    correct_text,
    delete_submission,
    draft_version,
)
from tests.making import confirm, make_class
from tests.sending import counted, essay, outcomes, send, table, zipped

DIRECTIONS = "Write your answer below, in full sentences."


def state(assignment):
    drafts = list(assignment.submissions.values_list("pk", "student", "counts", "revision"))
    return drafts, StoredFile.objects.count(), matching.unsettled(assignment).count()


def correct(assignment, students):
    correct_text(submission=assignment.submissions.first(), by=assignment.teacher, text="New.")


def move(assignment, students):
    first = assignment.submissions.first()
    move_submission(submission=first, student=students[1], by=assignment.teacher)


def direct(assignment, students):
    assert set_directions(assignment=assignment, by=assignment.teacher, directions=DIRECTIONS) == 1


def settle(assignment, students):
    waiting = matching.unmatched(assignment).get()
    matching.settle(assignment=assignment, students={waiting.pk: students[2]})


@pytest.mark.parametrize("meanwhile", [None, correct, move, direct, settle])
@pytest.mark.parametrize("name", ["Ana Rivera.txt", "riveraana_4821_99310_essay.txt"])
def test_the_same_upload_again_changes_nothing(assignment, students, meanwhile, name):
    download = zipped({name: f"{DIRECTIONS}\n{essay(1)}", "nameless.txt": essay(2)})
    send(assignment, {"submissions.zip": download})
    if meanwhile:
        meanwhile(assignment, students)
    before = state(assignment)
    assert outcomes(send(assignment, {"submissions (1).zip": download})) == ["repeat", "repeat"]
    assert state(assignment) == before


def test_the_same_anchors_again_change_nothing(assignment):
    rows = {"scored.csv": table(["Name", "Essay", "Score"], ["Ana Rivera", essay(1), 3])}
    send(assignment, rows, anchors=True)
    assert outcomes(send(assignment, rows, anchors=True)) == ["repeat"]
    anchor = assignment.submissions.get()
    assert (anchor.student, anchor.review.scores.get().value, anchor.review.version) == (None, 3, 1)


@pytest.mark.parametrize(
    "names", [("Ana Rivera.txt", "Ben O'Neil.txt"), ("one/essay.txt", "two/essay.txt")]
)
def test_two_writers_of_the_same_text_are_both_kept(assignment, names):
    upload = send(assignment, dict.fromkeys(names, essay(1)))
    assert set(outcomes(upload)) in ({"added"}, {"unmatched"})


def test_a_changed_essay_is_a_new_draft_that_counts_until_one_is_confirmed(assignment):
    for number in (1, 2):
        send(assignment, {"Ana Rivera.txt": essay(number)})
    assert counted(assignment) == {"Ana Rivera": essay(2)}
    confirm(assignment.submissions.last())
    send(assignment, {"Ana Rivera.txt": essay(3)})
    assert counted(assignment) == {"Ana Rivera": essay(2)}
    choose_draft(submission=assignment.submissions.get(number=3), by=assignment.teacher)
    assert counted(assignment) == {"Ana Rivera": essay(3)}


def test_of_several_files_a_short_one_does_not_displace_the_essay(assignment):
    files = {"riveraana_4821_101_essay.txt": essay(1), "riveraana_4821_102_refs.txt": "A book."}
    send(assignment, files)
    assert counted(assignment) == {"Ana Rivera": essay(1)}
    [[_, references]] = matching.several_files(assignment)
    choose_draft(submission=references, by=assignment.teacher)
    assert counted(assignment) == {"Ana Rivera": "A book."}
    assert matching.several_files(assignment) == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_bibliography_in_a_later_download_does_not_displace_the_essay(assignment, order):
    files = [("riveraana_4821_101_essay.txt", essay(1)), ("riveraana_4821_102_refs.txt", "A book.")]
    send(assignment, dict(files[:1]))
    send(assignment, dict(files[::order]))
    assert counted(assignment) == {"Ana Rivera": essay(1)}
    assert len(matching.several_files(assignment)) == 1


def test_going_back_to_an_earlier_text_makes_it_count_again(assignment):
    for number in (1, 2, 1):
        send(assignment, {"Ana Rivera.txt": essay(number)})
    assert (counted(assignment), assignment.submissions.count()) == ({"Ana Rivera": essay(1)}, 2)
    choose_draft(submission=assignment.submissions.last(), by=assignment.teacher)
    send(assignment, {"Ana Rivera.txt": essay(1)})
    assert counted(assignment) == {"Ana Rivera": essay(2)}


def test_marking_that_has_begun_is_not_sidelined(assignment, students, owner_client):
    send(assignment, {"Ana Rivera.txt": essay(1), "Ben O'Neil.txt": essay(2)})
    anas, bens = assignment.submissions.all()
    save_edits(submission=anas, by=assignment.teacher, edits=Edits(comment="Half way."))
    later = send(assignment, {"Ana Rivera.txt": essay(3)})
    assert "Another draft is" in owner_client.get(reverse("upload-report", args=[later.pk])).text
    moved = {"action": "move", "student": students[0].pk, "version": draft_version(bens)}
    page = owner_client.post(reverse("submission-text", args=[bens.pk]), moved, follow=True).text
    assert "that one still counts" in page
    assert counted(assignment) == {"Ana Rivera": essay(1)}


def test_a_student_is_late_only_if_nothing_of_theirs_came_on_time(assignment):
    send(assignment, {"riveraana_1_101_a.txt": essay(1), "oneilben_LATE_2_102_a.txt": essay(2)})
    send(
        assignment, {"riveraana_LATE_1_103_a.txt": essay(3), "oneilben_LATE_2_104_a.txt": essay(4)}
    )
    assert [draft.late for draft in assignment.submissions.all()] == [False, True, False, True]


@pytest.mark.services
def test_a_move_withdraws_the_release_and_leaves_each_a_draft_that_counts(assignment, students):
    for number in (1, 2):
        send(assignment, {"Ana Rivera.txt": essay(number)})
    wrong = assignment.submissions.last()
    confirm(wrong)
    release(submission=wrong, by=assignment.teacher)
    move_submission(submission=wrong, student=students[1], by=assignment.teacher)
    assert counted(assignment) == {"Ana Rivera": essay(1), "Ben O'Neil": essay(2)}
    assert not Release.objects.exists()
    assert wrong.review.scores.get().value == 3


@pytest.mark.parametrize(
    "name", ["benny_77_101_essay.txt", "Participant_77_assignsubmission_file/essay.txt"]
)
def test_an_id_learnt_from_a_wrong_match_moves_with_the_essay(assignment, students, name):
    send(assignment, {name: essay(1)})
    settle(assignment, students)
    move(assignment, students)
    send(assignment, {name: essay(2)})
    assert counted(assignment) == {"Ben O'Neil": essay(2)}


def test_an_id_stays_with_the_student_that_the_lms_named(assignment, students):
    send(assignment, {"Ana Rivera_77_assignsubmission_file/essay.txt": essay(1)})
    move(assignment, students)
    assert [Roll(assignment).moodle_number(s.pk) for s in students] == [""] * 3
    send(assignment, {"Ana Rivera_77_assignsubmission_file/essay.txt": essay(2)})
    assert counted(assignment)["Ana Rivera"] == essay(2)


def test_an_essay_cannot_move_to_another_class(submission, outsider):
    stranger = make_class(outsider).students.first()
    with pytest.raises(Refused, match="not in this class"):
        move_submission(submission=submission, student=stranger, by=outsider)


@pytest.mark.services
def test_deleting_a_draft_leaves_nothing_of_it_and_it_can_be_sent_again(assignment):
    for _ in range(2):
        send(assignment, {"Ana Rivera.txt": essay(1)})
    delete_submission(submission=assignment.submissions.get())
    assert [m.objects.count() for m in (UploadItem, StoredFile, Revision)] == [0, 0, 0]
    assert outcomes(send(assignment, {"Ana Rivera.txt": essay(1)})) == ["added"]


@pytest.mark.services
def test_directions_are_proposed_then_set_aside_now_and_later_and_can_be_put_back(
    assignment, students, teacher
):
    texts = {s.name: f"{DIRECTIONS}\n\n{essay(s.pk)}" for s in students}
    send(assignment, {f"{name}.txt": f"Name: {name}\n{text}" for name, text in texts.items()})
    assert (proposed_directions(assignment), counted(assignment)) == (DIRECTIONS, texts)

    assert set_directions(assignment=assignment, by=teacher, directions=DIRECTIONS) == 3
    assert counted(assignment) == {s.name: essay(s.pk) for s in students}
    assert assignment.submissions.first().revision.set_aside == f"Name: Ana Rivera\n{DIRECTIONS}"
    assert proposed_directions(assignment) == ""

    later = {"Ana Rivera.txt": f"{DIRECTIONS}\n\n{essay('x')}", "Ben O'Neil.txt": DIRECTIONS}
    assert outcomes(send(assignment, later)) == ["added", "failed"]
    assert counted(assignment)["Ana Rivera"] == essay("x")

    set_directions(assignment=assignment, by=teacher, directions="")
    assert counted(assignment) == {**texts, "Ana Rivera": later["Ana Rivera.txt"]}
    assert assignment.submissions.first().revision.set_aside == "Name: Ana Rivera"
