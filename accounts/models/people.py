from django.contrib.auth.models import AbstractUser
from django.db import models

from accounts.models.ordering import SortedByName


class Role(models.TextChoices):
    ADMIN = "admin"
    TEACHER = "teacher"
    STUDENT = "student"


class User(AbstractUser, SortedByName):
    """Anyone who signs in. An admin is a teacher who also runs the library and the accounts."""

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField(max_length=200, blank=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.TEACHER)
    launched = False  # whether an LMS began the session that loaded this user

    def __str__(self) -> str:
        """A student's name is kept on their rosters alone."""
        enrolments = self.enrolments.all() if self.is_student else ()
        return next((one.name for one in enrolments), self.name or self.username)

    def get_full_name(self) -> str:
        return str(self)

    def get_short_name(self) -> str:
        return str(self)

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN and not self.launched

    @property
    def is_launched_admin(self) -> bool:
        """Whether this is an admin whose session, begun by an LMS, has only a teacher's powers."""
        return self.role == Role.ADMIN and self.launched

    @property
    def is_teacher(self) -> bool:
        return self.role in (Role.TEACHER, Role.ADMIN)

    @property
    def is_student(self) -> bool:
        return self.role == Role.STUDENT


class Classroom(SortedByName):
    class Level(models.TextChoices):
        SIMPLE = "simple", "Under 11, or learning English"
        STANDARD = "standard", "Ages 11 to 14"
        ADVANCED = "advanced", "Ages 15 and over"

    name = models.CharField(max_length=200)
    teachers = models.ManyToManyField(User, related_name="classrooms")
    archived = models.BooleanField(default=False)
    # Whom drafted feedback is worded for.
    level = models.CharField(max_length=10, choices=Level, default=Level.STANDARD)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["sort_name", "id"]

    def __str__(self) -> str:
        return self.name


class Student(SortedByName):
    """An enrolment: a row on one class's roster. Rows that share a user are one person."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="students")
    name = models.CharField(max_length=200)
    email = models.CharField(max_length=254, blank=True)
    username = models.CharField(max_length=200, blank=True, help_text="In the school's LMS.")
    canvas_id = models.CharField(max_length=100, blank=True)
    sis_id = models.CharField(max_length=100, blank=True)
    section = models.CharField(max_length=200, blank=True)
    # An accommodation: when off, no score is suggested and no scorer learns from their essays.
    machine_scores = models.BooleanField(default=True)
    language_marks = models.BooleanField(default=True)
    # Null until they have a way to sign in, or a second class.
    user = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="enrolments"
    )
    code_digest = models.CharField(max_length=64, null=True, blank=True, unique=True)

    class Meta:
        ordering = ["sort_name", "id"]

    def __str__(self) -> str:
        return self.name
