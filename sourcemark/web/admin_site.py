"""The Django admin, as a back door for support: every record to read, and a few plain edits.

Anything with a rule behind it (a score, a release, a role, deleting) is left to the app's pages.
"""

from collections.abc import Iterable
from typing import Any

from django.apps import apps
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, path

from accounts.access import for_admins
from accounts.staff import staff

_EDITABLE = {
    "accounts.User": ["name"],
    "accounts.Classroom": ["name", "archived", "teachers"],
    "accounts.Student": ["name", "email", "username", "canvas_id", "sis_id", "section"],
    "assignments.Prompt": ["title", "grade_level"],
    "assignments.SavedRubric": ["name", "shared"],
    "assignments.Assignment": ["title"],
    "grading.SavedComment": ["text"],
}
_UNLISTED = {"accounts.Attempt", "accounts.Link", "assignments.StoredFile", "grading.ArticleIndex"}
_SECRET = {"password", "digest", "code_digest"}
_COLUMNS = ("username", "role", "is_active", "classroom", "assignment", "kind", "state")


class SupportSite(admin.AdminSite):
    site_header = site_title = "Sourcemark support"
    index_title = "Records"

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and request.user.is_admin

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:index")  # Django's own form has no rate limit

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account")


class Records(admin.ModelAdmin):  # type: ignore[type-arg]
    ordering = ["-pk"]
    show_full_result_count = False
    list_display_links = ["__str__"]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_manytomany(db_field, request, queryset=staff(), **kwargs)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return True

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.opts.label in _EDITABLE

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


def _register(model: type[Model]) -> None:
    names = [field.name for field in model._meta.fields if field.name not in _SECRET]
    editable = _EDITABLE.get(model._meta.label, [])
    site.register(
        model,
        Records,
        fields=list(dict.fromkeys([*names, *editable])),
        readonly_fields=[name for name in names if name not in editable],
        list_display=["id", "__str__", *(name for name in _COLUMNS if name in names)],
        search_fields=["=id", *(name for name in ("name", "username", "title") if name in names)],
    )


def _guard(routes: Iterable[URLPattern | URLResolver]) -> None:
    """Limits each route to admins, and sends anyone who is signed out to our own sign-in."""
    for route in routes:
        if isinstance(route, URLResolver):
            _guard(route.url_patterns)
        else:
            route.callback = for_admins(route.callback)


site = SupportSite()
for app in ("accounts", "assignments", "grading"):
    for model in apps.get_app_config(app).get_models():
        if model._meta.label not in _UNLISTED:
            _register(model)

urlpatterns = [path("support/", site.urls)]
_guard(urlpatterns)
