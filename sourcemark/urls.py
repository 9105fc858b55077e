"""Each view module lists its own routes."""

from django.urls import include, path

_VIEW_MODULES = [
    "grading.review.views.bulk",
    "grading.review.views.decisions",
    "grading.review.views.preferences",
    "grading.review.views.saving",
    "accounts.views.sign_in",
    "accounts.views.account",
    "accounts.views.teachers",
    "accounts.views.classes",
    "accounts.views.codes",
    "accounts.views.enrolments",
    "grading.students.views",
    "grading.portal.views.my_work",
    "grading.portal.views.my_writing",
    "sourcemark.web.admin_site",
    "assignments.views.library",
    "grading.setup.views.assigning",
    "grading.setup.views.editor",
    "grading.setup.views.language_marks",
    "grading.setup.views.rubrics",
    "grading.overview.views.insights",
    "grading.calibration.views",
    "grading.overview.views.home",
    "grading.overview.views.classroom",
    "grading.overview.views.class_table",
    "grading.review.views.page",
    "grading.review.views.history",
    "grading.intake.views.uploads",
    "grading.intake.views.matching",
    "grading.intake.views.lms_ids",
    "grading.intake.views.submission_text",
    "grading.exports.views",
    "sourcemark.api.urls",
    "sourcemark.views.health",
    "sourcemark.views.system",
    "sourcemark.views.data",
    "sourcemark.views.student_data",
]

urlpatterns = [path("", include(module)) for module in _VIEW_MODULES]
handler500 = "sourcemark.web.failures.server_error"
