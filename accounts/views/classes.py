"""A teacher's classes: making one, its roster and its settings."""

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, classrooms_of, for_teachers, get_classroom
from accounts.classes import add_students, add_teacher, create_class, remove_teacher
from accounts.errors import Refused
from accounts.forms.classes import ClassNameForm, NewClassForm, RosterForm, StudentForm
from accounts.forms.staff import ColleagueForm
from accounts.models import Classroom, Identity, Student
from accounts.refusals import refusal_as_message
from accounts.staff import staff


@for_teachers
def classes(request: SignedIn) -> HttpResponse:
    found = classrooms_of(request.user).annotate(size=Count("students")).order_by("sort_name", "id")
    every = list(found.prefetch_related("teachers"))
    context = {
        "current": [classroom for classroom in every if not classroom.archived],
        "archived": [classroom for classroom in every if classroom.archived],
    }
    return render(request, "classes/list.html", context)


@for_teachers
def new_class(request: SignedIn) -> HttpResponse:
    form = NewClassForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            name = form.cleaned_data["name"]
            classroom = create_class(teacher=request.user, name=name, roster=form.roster)
            size = classroom.students.count()
            messages.success(request, f"{classroom} is ready, with {_students(size)}.")
            _warn_of_namesakes(request, classroom)
            return redirect("class", classroom.pk)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "classes/new.html", {"form": form})


@for_teachers
def roster(request: SignedIn, classroom_id: int) -> HttpResponse:
    classroom = get_classroom(request.user, classroom_id)
    form = RosterForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            if not form.roster:
                raise Refused("Paste some names or choose a file.")
            added = len(add_students(classroom=classroom, roster=form.roster))
            known = len(form.roster) - added
            rest = f" {known} on your list {pluralize(known, 'was,were')} here already."
            messages.success(request, f"Added {_students(added)}.{rest if known else ''}")
            _warn_of_namesakes(request, classroom)
            return redirect("roster", classroom.pk)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    has_account = Exists(Identity.objects.filter(user=OuterRef("user")))
    students = classroom.students.annotate(has_account=has_account)
    context = {"classroom": classroom, "students": students, "form": form}
    return render(request, "classes/roster.html", context)


@for_teachers
def new_student(request: SignedIn, classroom_id: int) -> HttpResponse:
    """Adds one student, even a namesake, whom a list would take for the same person."""
    classroom = get_classroom(request.user, classroom_id)
    form = StudentForm(request.POST or None, instance=Student(classroom=classroom))
    if form.is_valid():
        messages.success(request, f"Added {form.save()}.")
        return redirect("roster", classroom.pk)
    return render(request, "classes/new_student.html", {"classroom": classroom, "form": form})


@for_teachers
def class_settings(request: SignedIn, classroom_id: int) -> HttpResponse:
    classroom = get_classroom(request.user, classroom_id)
    form = ClassNameForm(request.POST or None, instance=get_classroom(request.user, classroom_id))
    if form.is_valid():
        messages.success(request, f"The class is now called {form.save()}.")
        return redirect("class-settings", classroom.pk)
    context = {
        "classroom": classroom,
        "form": form,
        "teachers": staff().filter(classrooms=classroom),
        "colleagues": staff().filter(is_active=True).exclude(classrooms=classroom),
    }
    return render(request, "classes/settings.html", context)


@for_teachers
@require_POST
def archive(request: SignedIn, classroom_id: int) -> HttpResponse:
    classroom = get_classroom(request.user, classroom_id)
    classroom.archived = request.POST.get("archived") == "yes"
    classroom.save(update_fields=["archived"])
    state = "archived" if classroom.archived else "back among your classes"
    messages.success(request, f"{classroom} is {state}.")
    return redirect("classes")


@for_teachers
@require_POST
def add_co_teacher(request: SignedIn, classroom_id: int) -> HttpResponse:
    classroom, form = get_classroom(request.user, classroom_id), ColleagueForm(request.POST)
    if form.is_valid():
        add_teacher(classroom=classroom, teacher=form.cleaned_data["colleague"])
        messages.success(request, f"{form.cleaned_data['colleague']} now teaches this class too.")
    else:
        messages.error(request, "Choose a colleague to add.")
    return redirect("class-settings", classroom.pk)


@for_teachers
@require_POST
def remove_co_teacher(request: SignedIn, classroom_id: int, teacher_id: int) -> HttpResponse:
    classroom = get_classroom(request.user, classroom_id)
    teacher = get_object_or_404(classroom.teachers.all(), pk=teacher_id)
    with refusal_as_message(request):
        remove_teacher(classroom=classroom, teacher=teacher)
        messages.success(request, f"{teacher} no longer teaches {classroom}.")
        if teacher == request.user:
            return redirect("classes")
    return redirect("class-settings", classroom.pk)


def _warn_of_namesakes(request: SignedIn, classroom: Classroom) -> None:
    bare = classroom.students.filter(email="", username="", canvas_id="", sis_id="")
    shared = bare.order_by("name").values("name").annotate(times=Count("pk")).filter(times__gt=1)
    if names := ", ".join(row["name"] for row in shared):
        advice = "Add an email or an initial to tell them apart, or remove any that is a repeat."
        messages.warning(request, f"More than one student is called {names}. {advice}")


def _students(count: int) -> str:
    return f"{count} student{pluralize(count)}"


_CLASS = "classes/<int:classroom_id>/"
urlpatterns = [
    path("classes/", classes, name="classes"),
    path("classes/new/", new_class, name="class-new"),
    path(_CLASS + "students/", roster, name="roster"),
    path(_CLASS + "students/new/", new_student, name="student-new"),
    path(_CLASS + "settings/", class_settings, name="class-settings"),
    path(_CLASS + "archive/", archive, name="class-archive"),
    path(_CLASS + "teachers/", add_co_teacher, name="co-teacher-add"),
    path(_CLASS + "teachers/<int:teacher_id>/remove/", remove_co_teacher, name="co-teacher-remove"),
]
