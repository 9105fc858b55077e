from django.urls import include, path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularAPIView

from accounts.access import for_anyone
from sourcemark.api import assignments, classes, prompts, reviews, rubrics, submissions, uploads

_ENDPOINTS = {
    "prompts/": prompts.Prompts,
    "prompts/<int:prompt_id>/": prompts.OnePrompt,
    "rubrics/": rubrics.Rubrics,
    "rubrics/read/": rubrics.ReadRubric,
    "rubrics/shipped/": rubrics.ShippedRubrics,
    "rubrics/<int:rubric_id>/": rubrics.OneRubric,
    "classes/": classes.Classes,
    "classes/<int:classroom_id>/": classes.OneClass,
    "classes/<int:classroom_id>/students/": classes.Students,
    "students/<int:student_id>/": classes.OneStudent,
    "assignments/": assignments.Assignments,
    "assignments/<int:assignment_id>/": assignments.OneAssignment,
    "assignments/<int:assignment_id>/uploads/": uploads.Uploads,
    "assignments/<int:assignment_id>/submissions/": submissions.Submissions,
    "assignments/<int:assignment_id>/release/": reviews.ReleaseAll,
    "uploads/<int:upload_id>/": uploads.OneUpload,
    "submissions/<int:submission_id>/": submissions.OneSubmission,
    "submissions/<int:submission_id>/assessment/": submissions.CurrentAssessment,
    "submissions/<int:submission_id>/review/": reviews.OneReview,
    "submissions/<int:submission_id>/release/": reviews.OneRelease,
}

_version_1 = [
    *(path(route, endpoint.as_view()) for route, endpoint in _ENDPOINTS.items()),
    path("schema/", for_anyone(SpectacularAPIView.as_view()), name="api-schema"),
    path("docs/", for_anyone(TemplateView.as_view(template_name="api/docs.html")), name="api-docs"),
]

urlpatterns = [path("api/v1/", include(_version_1))]
