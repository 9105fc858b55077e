"""Each view module lists its own routes."""

from django.urls import include, path

_VIEW_MODULES = [
    "grading.views.bulk",
    "grading.views.decisions",
    "grading.views.preferences",
    "grading.views.review_saving",
    "accounts.views.sign_in",
    "accounts.views.account",
    "accounts.views.teachers",
    "accounts.views.classes",
    "accounts.views.codes",
    "grading.views.student",
    "grading.views.my_work",
    "grading.views.my_writing",
    "sourcemark.support",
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
    "grading.views.uploads",
    "grading.views.matching",
    "grading.views.submission_text",
    "grading.views.hand_back",
    "sourcemark.api.urls",
    "sourcemark.views.health",
    "sourcemark.views.system",
    "sourcemark.views.data",
    "sourcemark.views.student_data",
]

urlpatterns = [path("", include(module)) for module in _VIEW_MODULES]
