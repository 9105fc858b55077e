"""Exporting or erasing one student: for their teacher, or an admin who has been asked to."""

import tempfile

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from accounts.access import SignedIn, classrooms_of, for_teachers, get_student
from accounts.enrolments import enrolments_of
from accounts.models import Student, User
from assignments.models import Submission
from grading.models import TrainedScorer, UnreadFile, UploadItem
from grading.portal.drafts import assignments_for
from sourcemark.privacy.erasure import erase_student
from sourcemark.privacy.export import export_student
from sourcemark.privacy.unmatched_uploads import UnmatchedUploads, unmatched_uploads_of


@for_teachers
def export(request: SignedIn, student_id: int) -> HttpResponseBase:
    student = _student(request.user, student_id)
    if _beyond_reach(request.user, student):
        return _ask_an_admin(request, student)
    unmatched = unmatched_uploads_of(*enrolments_of(student))
    if unmatched.perhaps and request.method != "POST":
        return render(request, "system/export.html", {"student": student, "unmatched": unmatched})
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    export_student(student, file, _ticked(request, unmatched))
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"student-{student.pk}.zip")


@for_teachers
def erase(request: SignedIn, student_id: int) -> HttpResponse:
    student = _student(request.user, student_id)
    if _beyond_reach(request.user, student):
        return _ask_an_admin(request, student)
    own = classrooms_of(request.user).filter(pk=student.classroom_id).exists()
    enrolments = enrolments_of(student).select_related("classroom")
    unmatched = unmatched_uploads_of(*enrolments)
    if request.method == "POST" and request.POST.get("sure"):
        erase_student(student=student, also=_ticked(request, unmatched))
        messages.success(request, "The student and all their work have been erased.")
        return redirect("roster", student.classroom_id) if own else redirect("data")
    in_class = {"upload__assignment__classroom__in": enrolments.values("classroom")}
    awaiting = (UploadItem.Outcome.UNMATCHED, UploadItem.Outcome.QUESTION)
    listed = [item.pk for item in unmatched.theirs + unmatched.perhaps]
    others = UploadItem.objects.filter(**in_class, outcome__in=awaiting).exclude(pk__in=listed)
    scorers = TrainedScorer.objects.filter(learnt_from__student__in=enrolments)
    context = {
        "student": student,
        "own": own,
        "classes": [one.classroom for one in enrolments],
        "essays": Submission.objects.filter(student__in=enrolments).count(),
        "scorers": scorers.distinct().count(),
        "unmatched": unmatched,
        "unsorted": others.count()
        + UnreadFile.objects.filter(**in_class, upload__student=None).count(),
    }
    return render(request, "system/erase.html", context)


def _ticked(request: SignedIn, unmatched: UnmatchedUploads) -> list[int]:
    return [item.pk for item in unmatched.perhaps if str(item.pk) in request.POST.getlist("also")]


def _student(user: User, pk: int) -> Student:
    return get_object_or_404(Student, pk=pk) if user.is_admin else get_student(user, pk)


def _beyond_reach(user: User, student: Student) -> bool:
    """Whether they have a place or work with another teacher, which is not this one's to see."""
    own, enrolments = classrooms_of(user), enrolments_of(student)
    return not user.is_admin and (
        enrolments.exclude(classroom__in=own).exists()
        or any(assignments_for(one).exclude(classroom__in=own).exists() for one in enrolments)
    )


def _ask_an_admin(request: SignedIn, student: Student) -> HttpResponse:
    reason = f"{student} has a place or work in a class that you do not teach"
    messages.error(request, f"{reason}, so only an admin can export or erase their records.")
    return redirect("student", student.pk)


urlpatterns = [
    path("students/<int:student_id>/export/", export, name="student-export"),
    path("students/<int:student_id>/erase/", erase, name="student-erase"),
]
