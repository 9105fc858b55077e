"""Each view module lists its own routes."""

from django.urls import include, path

_VIEW_MODULES = [
    "grading.views.home",
    "grading.views.classroom",
    "grading.views.class_table",
    "grading.views.review",
    "grading.views.history",
]

urlpatterns = [path("", include(module)) for module in _VIEW_MODULES]
