from django.db import models

from accounts.models.people import User


class Link(models.Model):
    """A one-time link that sets a password. With no user, it creates the first admin."""

    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="links")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link {self.pk}"


class Identity(models.Model):
    """Who a user is to an LMS or a single sign-on provider."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "identities"
        constraints = [
            models.UniqueConstraint("issuer", "subject", name="identity_has_one_user"),
            models.UniqueConstraint("issuer", "user", name="one_identity_from_an_issuer"),
        ]

    def __str__(self) -> str:
        return f"Identity {self.pk}"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Attempt(models.Model):
    """A sign-in that failed or is still being checked, counted against one limit."""

    key = models.CharField(max_length=64, db_index=True)  # a keyed hash: no name or address
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Attempt {self.pk}"
