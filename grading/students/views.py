"""The teacher's page on one student: history, accommodations, details and moving them."""

from django import forms
from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, classrooms_of, for_teachers, get_student
from accounts.enrolments import enrol, enrolments_of, look_alikes
from accounts.errors import Refused
from accounts.forms.classes import StudentForm
from accounts.models import Classroom
from accounts.refusals import refusal_as_message
from assignments.access import get_assignment
from grading.models import Release
from grading.portal.overview import standings
from grading.portal.score_history import charts
from grading.review.state import marking_of, released_feedback
from grading.students import accommodations
from grading.students.accommodations import excuse_missing, set_machine_scores
from grading.students.reassign import (
    excuse_from_what_is_due,
    has_work,
    move_student,
    remove_student,
)
from grading.web.returning import go_back


class MoveForm(forms.Form):
    # A colleague's class too: that is how a student reaches a new teacher.
    to = forms.ModelChoiceField(Classroom.objects.filter(archived=False))
    excuse = forms.BooleanField(required=False)


@for_teachers
def student_page(request: SignedIn, student_id: int) -> HttpResponse:
    student = get_student(request.user, student_id)
    form = StudentForm(request.POST or None, instance=get_student(request.user, student_id))
    if form.is_valid():
        messages.success(request, f"{form.save()}’s details are saved.")
        return redirect("student", student_id)
    history = standings(student)
    prefetch_related_objects([standing.assignment for standing in history], "version__requirements")
    mine = set(classrooms_of(request.user).values_list("pk", flat=True))
    releases = Release.objects.filter(submission__student=student)
    released = {release.submission_id: released_feedback(release) for release in releases}
    waived = list(student.waivers.values_list("assignment", "requirement_key"))
    enrolments = enrolments_of(student).select_related("classroom")
    others = Classroom.objects.filter(archived=False).exclude(students__in=enrolments)
    context = {
        "student": student,
        "form": form,
        "charts": charts([student]),
        "has_work": has_work(student),
        "also_in": [one.classroom for one in enrolments if one != student],
        "look_alikes": look_alikes(student, classrooms_of(request.user)),
        "classes": others.prefetch_related("teachers"),
        "history": [
            {
                "standing": standing,
                "mine": standing.assignment.classroom_id in mine,
                "drafts": [(draft, released.get(draft.pk)) for draft in standing.submissions],
                "waived": keys,
                "version": accommodations.accommodations_version(standing.excused, keys),
            }
            for standing in history
            for keys in [{key for pk, key in waived if pk == standing.assignment.pk}]
        ],
    }
    return render(request, "students/student.html", context)


@for_teachers
def student_draft(request: SignedIn, student_id: int, submission_id: int) -> HttpResponse:
    """Shows a draft as it was released, since a teacher of a later class may open it too."""
    student = get_student(request.user, student_id)
    submission = get_object_or_404(student.submissions.all(), pk=submission_id)
    release = getattr(submission, "release", None)
    feedback = released_feedback(release) if release else marking_of(submission).as_handed_in()
    context = {"student": student, "submission": submission, "release": release}
    return render(request, "students/draft.html", {**context, "feedback": feedback})


@for_teachers
@require_POST
def accommodate(request: SignedIn, student_id: int, assignment_id: int) -> HttpResponse:
    student = get_student(request.user, student_id)
    assignment = get_assignment(request.user, assignment_id)
    with refusal_as_message(request):
        changed = accommodations.accommodate(
            assignment=assignment,
            student=student,
            excused="excused" in request.POST,
            keys=request.POST.getlist("waived"),
            version=request.POST.get("version", ""),
        )
        messages.success(request, f"Saved for “{assignment}”.")
        scored = assignment.submissions.filter(student=student, review__scores__isnull=False)
        if changed and scored.exists():
            advice = "Their score was given before this change. Check that it is still fair."
            messages.warning(request, advice)
    return redirect("student", student_id)


@for_teachers
@require_POST
def machine_scores(request: SignedIn, student_id: int) -> HttpResponse:
    student = get_student(request.user, student_id)
    if (wanted := request.POST.get("turn")) in ("on", "off"):
        set_machine_scores(student=student, on=wanted == "on")
        messages.success(request, f"Machine scores are {wanted} for {student}.")
    return redirect("student", student_id)


@for_teachers
@require_POST
def move(request: SignedIn, student_id: int) -> HttpResponse:
    student, form = get_student(request.user, student_id), MoveForm(request.POST)
    if not form.is_valid():
        messages.error(request, "Choose a class to move them to.")
        return redirect("student", student_id)
    old = student.classroom_id
    to, excuse = form.cleaned_data["to"], form.cleaned_data["excuse"]
    try:
        if "stay" in request.POST:
            added = enrol(student=student, classroom=to)
            excused = excuse_from_what_is_due(student=added) if excuse else 0
            messages.success(request, f"{student} is now in {to} as well.")
        else:
            excused = move_student(student=student, to=to, excuse=excuse)
            messages.success(request, f"{student} is now in {to}, with all their work.")
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("student", student_id)
    if excused:
        tasks = f"{excused} assignment{pluralize(excused)}"
        messages.info(request, f"They are excused from {tasks} that had already fallen due.")
    return redirect("roster", old)


@for_teachers
@require_POST
def remove(request: SignedIn, student_id: int) -> HttpResponse:
    student = get_student(request.user, student_id)
    leavers = remove_student(student=student)
    kept = f" Their work is kept, in the archived class “{leavers}”." if leavers else ""
    messages.success(request, f"Removed {student}.{kept}")
    return redirect("roster", student.classroom_id)


@for_teachers
@require_POST
def excuse(request: SignedIn, assignment_id: int, student_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    student = get_student(request.user, student_id)
    with refusal_as_message(request):
        excused = request.POST.get("excused") == "on"
        excuse_missing(assignment=assignment, student=student, excused=excused)
    return go_back(request, "assignment", assignment.pk)


_STUDENT = "students/<int:student_id>/"
urlpatterns = [
    path(_STUDENT, student_page, name="student"),
    path(_STUDENT + "drafts/<int:submission_id>/", student_draft, name="student-draft"),
    path(_STUDENT + "assignments/<int:assignment_id>/", accommodate, name="student-accommodate"),
    path(_STUDENT + "machine-scores/", machine_scores, name="student-machine-scores"),
    path(_STUDENT + "move/", move, name="student-move"),
    path(_STUDENT + "remove/", remove, name="student-remove"),
    path("assignments/<int:assignment_id>/excuse/<int:student_id>/", excuse, name="excuse"),
]
