"""Each view module lists its own routes."""

from django.urls import include, path

_VIEW_MODULES: list[str] = []

urlpatterns = [path("", include(module)) for module in _VIEW_MODULES]
