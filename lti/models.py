import uuid

from django.db import models

from accounts.models import Classroom, Student, User
from assignments.models import Assignment, Submission


class ToolKey(models.Model):
    """A key pair that signs what we send. It is in the database so that backups hold it."""

    private_pem = models.TextField()
    public_pem = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Key {self.pk}"


class Invitation(models.Model):
    """A one-time address with which an LMS registers itself."""

    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation {self.pk}"


class Platform(models.Model):
    """An LMS that an admin has registered."""

    name = models.CharField(max_length=100)
    issuer = models.CharField(max_length=500)
    client_id = models.CharField(max_length=255)
    deployments = models.JSONField(default=list, blank=True)
    login_url = models.CharField(max_length=500)
    token_url = models.CharField(max_length=500)
    keys_url = models.CharField(max_length=500)
    other_urls = models.JSONField(default=list, blank=True)  # further servers of the same LMS
    audience = models.CharField(max_length=500, blank=True)  # of token requests, if not token_url
    family = models.CharField(max_length=100, blank=True)  # "canvas" or "moodle", as it says itself
    refused_deployment = models.CharField(max_length=255, blank=True)  # for an admin to allow

    class Meta:
        ordering = ["name", "id"]
        # Every school that Instructure hosts has the same issuer.
        constraints = [models.UniqueConstraint("issuer", "client_id", name="registered_once")]

    def __str__(self) -> str:
        return self.name


class Launch(models.Model):
    """A launch in progress: from the login that names its nonce until its user has arrived."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="launches")
    nonce = models.CharField(max_length=100, unique=True)
    state = models.CharField(max_length=100)
    stored_claims = models.JSONField(null=True, blank=True)  # set once, when the token is accepted
    teacher = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    # The LMS's frame waits at an address with this secret, for the teacher's choice.
    reply_secret = models.CharField(max_length=64, db_index=True)
    framed = models.BooleanField()
    reply = models.TextField(blank=True)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        verbose_name_plural = "launches"

    def __str__(self) -> str:
        return f"Launch {self.pk}"


class Course(models.Model):
    """A course in the LMS, and the class that it is here."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="courses")
    context_id = models.CharField(max_length=255)
    classroom = models.OneToOneField(Classroom, models.CASCADE, related_name="course")
    roster_url = models.TextField(blank=True)
    roster_read_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("platform", "context_id", name="one_class_a_course")]

    def __str__(self) -> str:
        return f"Course {self.pk}"


class Newcomer(models.Model):
    """A student in the LMS who may be on the roster already, until the teacher decides."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="newcomers")
    subject = models.CharField(max_length=255)
    name = models.CharField(max_length=200)
    email = models.CharField(max_length=254, blank=True)
    sis_id = models.CharField(max_length=100, blank=True)
    canvas_id = models.CharField(max_length=100, blank=True)

    class Meta:
        ordering = ["name", "id"]
        constraints = [models.UniqueConstraint("course", "subject", name="newcomer_waits_once")]

    def __str__(self) -> str:
        return self.name


class Activity(models.Model):
    """The link in a course that opens an assignment, and its column in the gradebook."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="activities")
    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="activity")
    key = models.UUIDField(default=uuid.uuid4, unique=True)  # comes back with each launch
    # The LMS tells these only when the link is first opened.
    link_id = models.CharField(max_length=255, blank=True)
    column_url = models.TextField(blank=True)
    scopes = models.JSONField(default=list, blank=True)

    class Meta:
        verbose_name_plural = "activities"

    def __str__(self) -> str:
        return f"Activity {self.pk}"


class Grade(models.Model):
    """One student's released grade, on its way to the gradebook."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        REFUSED = "refused"
        TAKEN_BACK = "taken_back", "Taken back"

    activity = models.ForeignKey(Activity, models.CASCADE, related_name="grades")
    student = models.ForeignKey(Student, models.CASCADE, related_name="lms_grades")
    submission = models.ForeignKey(Submission, models.SET_NULL, null=True, related_name="+")
    points = models.FloatField()
    out_of = models.FloatField()
    comment = models.TextField(blank=True)
    # When it was decided, and so the same on each retry: the LMS keeps the later of two grades.
    timestamp = models.DateTimeField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    reason = models.TextField(blank=True)
    tries = models.PositiveSmallIntegerField(default=0)
    # What the LMS is known to have taken.
    delivered = models.CharField(max_length=50, blank=True)  # "7.5 out of 10"
    delivered_comment = models.TextField(blank=True)
    # The comment of a post whose answer never came. Null if every post was answered.
    unanswered_comment = models.TextField(null=True, blank=True)  # noqa: DJ001
    posting_until = models.DateTimeField(null=True, blank=True)  # keeps a second worker off it

    class Meta:
        constraints = [models.UniqueConstraint("activity", "student", name="one_grade_a_student")]

    def __str__(self) -> str:
        return f"{self.points:g} out of {self.out_of:g}"

    @property
    def worth(self) -> tuple[float, float, str]:
        return self.points, self.out_of, self.comment
