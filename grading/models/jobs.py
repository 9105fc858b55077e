from django.db import models

from assignments.models import Assignment


class Lane(models.TextChoices):
    """The queues. Each has workers of its own, so that slow work holds up nothing else."""

    DRAFTS = "drafts"
    GRADING = "grading"
    READING = "reading"
    TRAINING = "training"


class Job(models.Model):
    """Queued work. The row is deleted in the same transaction that stores the result."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        FAILED = "failed"

    kind = models.CharField(max_length=20)
    subject = models.BigIntegerField()  # the id of what it works on; the kind says of what
    assignment = models.ForeignKey(
        Assignment, models.CASCADE, null=True, blank=True, related_name="jobs"
    )
    lane = models.CharField(max_length=10, choices=Lane)
    priority = models.PositiveSmallIntegerField()  # lowest first
    size = models.FloatField(null=True, blank=True)  # in essays of the usual length, if known
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    token = models.UUIDField(null=True, blank=True, db_index=True)  # names the present claim
    lease_until = models.DateTimeField(null=True, blank=True)
    not_before = models.DateTimeField(null=True, blank=True)
    message = models.TextField(blank=True)  # why it waits or failed, for the page
    progress = models.FloatField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("kind", "subject", name="one_job_a_subject")]
        indexes = [models.Index(fields=["state", "lane", "priority", "id"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"


class Worker(models.Model):
    """A worker's last sign of life. The scheduler has one too, with no lanes."""

    name = models.CharField(max_length=300, unique=True)
    lanes = models.JSONField()
    has_model = models.JSONField(default=dict, blank=True)  # by name, for those its lanes need
    seen_at = models.DateTimeField()
    restart_at = models.DateTimeField(null=True, blank=True)  # to forget what has been erased

    def __str__(self) -> str:
        return self.name
