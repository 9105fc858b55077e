"""Each view module lists its own routes."""

from django.urls import include, path

_VIEW_MODULES = [
    "assignments.views.library",
    "grading.views.assigning",
    "grading.views.editor",
    "grading.views.insights",
    "grading.views.scorer",
    "grading.views.home",
    "grading.views.classroom",
    "grading.views.class_table",
    "grading.views.review",
    "grading.views.history",
    "sourcemark.views.health",
    "sourcemark.views.system",
    "sourcemark.views.data",
    "sourcemark.views.student_data",
]

urlpatterns = [path("", include(module)) for module in _VIEW_MODULES]
