"""Deletes what has had its day. The scheduler runs it every hour."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import Attempt, Link
from assignments.files import delete_unused_files
from grading.models import Worker
from sourcemark.backups.upgrades import delete_old_upgrade_backups
from sourcemark.records.retention import apply_retention


def tidy() -> None:
    now = timezone.now()
    Session.objects.filter(expire_date__lt=now).delete()
    Link.objects.filter(expires_at__lt=now).delete()
    Attempt.objects.filter(expires_at__lt=now).delete()
    Worker.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
    delete_old_upgrade_backups()
    apply_retention()
    delete_unused_files()
