"""Deletes expired records and unused files. The scheduler runs it every hour."""

from datetime import timedelta

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone

from accounts.models import Attempt, Link, Student
from assignments.files import delete_unused_files
from grading.models import Worker
from grading.setup.prompt_editor.previews import discard_old_previews
from lti.launches import delete_expired_launches
from sourcemark.backups.upgrades import delete_old_upgrade_backups
from sourcemark.privacy.erasure import truncate_sqlite_log
from sourcemark.privacy.retention import apply_retention


def tidy() -> None:
    now = timezone.now()
    Session.objects.filter(expire_date__lt=now).delete()
    Link.objects.filter(expires_at__lt=now).delete()
    delete_expired_launches()
    Attempt.objects.filter(expires_at__lt=now).delete()
    Worker.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
    delete_old_upgrade_backups()
    discard_old_previews()
    apply_retention()
    delete_unused_files()
    _forget_removed_students()
    truncate_sqlite_log()


def _forget_removed_students() -> None:
    """Deletes removed students' entries in the Django admin's history, which quotes names."""
    present = Student.objects.values(id_as_text=Cast("pk", TextField()))
    entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Student))
    entries.exclude(object_id__in=present).delete()
