from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from assignments.access import get_assignment
from grading.intake.scores import ScoreColumn
from grading.intake.uploads import accept_upload, get_upload
from grading.models import Job, Upload, UploadItem
from sourcemark.api.base import Endpoint, Fields


class NewUploadSerializer(Fields):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True))
    anchors = serializers.BooleanField(default=False, help_text="Scored examples by no student.")
    scores_for = serializers.CharField(
        required=False, help_text="The key of the criterion that a table's score column scores."
    )
    scores_out_of = serializers.FloatField(default=0, help_text="Needed with `scores_for`.")


class UploadItemSerializer(Fields):
    name = serializers.CharField()
    outcome = serializers.ChoiceField(UploadItem.Outcome.values)
    message = serializers.CharField()
    submission = serializers.IntegerField(source="submission_id", allow_null=True)


class UploadSerializer(Fields):
    id = serializers.IntegerField()
    assignment = serializers.IntegerField(source="assignment_id")
    finished = serializers.BooleanField(help_text="Every file has been read. Grading may go on.")
    problem = serializers.SerializerMethodField(help_text="Why reading has stopped, if it has.")
    items = UploadItemSerializer(many=True)

    def get_problem(self, upload: Upload) -> str:
        job = Job.objects.filter(kind="read", subject=upload.pk).first()
        return job.message if job else ""


class Uploads(Endpoint):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=NewUploadSerializer, responses={202: UploadSerializer})
    def post(self, request: Request, assignment_id: int) -> Response:
        """Takes whatever the upload page takes. Workers read and grade it."""
        assignment = get_assignment(self.teacher, assignment_id)
        body = self.read(NewUploadSerializer)
        files = ((file.name, file) for file in body["files"])
        key = body.get("scores_for")
        scores = ScoreColumn(key, body["scores_out_of"]) if key else None
        upload = accept_upload(
            assignment=assignment,
            by=self.teacher,
            files=files,
            anchors=body["anchors"],
            scores=scores,
        )
        return Response(UploadSerializer(upload).data, status.HTTP_202_ACCEPTED)


class OneUpload(Endpoint):
    @extend_schema(responses=UploadSerializer)
    def get(self, request: Request, upload_id: int) -> Response:
        """What became of each file."""
        return Response(UploadSerializer(get_upload(self.teacher, upload_id)).data)
