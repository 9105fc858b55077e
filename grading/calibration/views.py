"""The Scorer tab: the ladder, training, agreement, anchors and the teachers' corrections."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.access import SignedIn, for_admins, for_teachers
from accounts.errors import Refused
from assignments.access import assignments_of, get_assignment, get_prompt
from assignments.models import Assignment, Criterion, Submission
from grading.calibration.agreement import Agreement
from grading.calibration.anchors import add_anchor
from grading.calibration.corrections import corrected_reviews, corrections
from grading.calibration.status import ScorerStatus
from grading.review.preferences import Preferences
from grading.review.state import markings
from grading.scorers import training
from grading.scorers.learners import Learner
from mlcore.locating.squad import build_squad

ANCHORS_A_PAGE = 15


class AnchorForm(forms.Form):
    text = forms.CharField(label="Essay", widget=forms.Textarea({"rows": 6}))

    def __init__(self, rubric: list[Criterion], *args: Any) -> None:
        super().__init__(*args)
        for criterion in rubric:
            limits = {"min": criterion.minimum, "max": criterion.maximum, "step": criterion.step}
            self.fields[criterion.key] = forms.FloatField(
                label=f"{criterion.name} ({criterion.scale})",
                required=len(rubric) == 1,
                widget=forms.NumberInput(limits),
            )


@for_teachers
def scorer(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    rubric = assignment.version.rubric
    form = AnchorForm(rubric, request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        scores = {c.key: given[c.key] for c in rubric if given[c.key] is not None}
        try:
            add_anchor(assignment=assignment, by=request.user, text=given["text"], scores=scores)
        except Refused as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "The anchor is added. Suggestions will follow it shortly.")
            return redirect("scorer", assignment.pk)

    anchors = assignment.submissions.filter(student=None)
    page = Paginator(anchors.values_list("pk", flat=True), ANCHORS_A_PAGE).get_page(
        request.GET.get("page")
    )
    preferences = Preferences.of(request)
    context = {
        "assignment": assignment,
        "criteria": [
            (
                ScorerStatus.of(assignment, c),
                Agreement.of(assignment, c, request.user),
                [(essay.pk, preferences.author(essay)) for essay in _score_first(assignment, c)],
            )
            for c in rubric
        ],
        "page": page,
        "anchors": [
            (anchor.submission, [(c, anchor.scores.get(c.key)) for c in rubric])
            for anchor in markings(assignment, anchors.filter(pk__in=list(page)))
        ],
        "form": form,
        "may_choose": _may_choose(request, assignment),
        "corrected": corrected_reviews(_same_prompt(request, assignment)).count(),
    }
    return render(request, "scorer/scorer.html", context)


@for_teachers
@require_POST
def choose(request: SignedIn, assignment_id: int) -> HttpResponse:
    """Trains a scorer, rolls one back, or takes up an earlier one again."""
    assignment = get_assignment(request.user, assignment_id)
    rubric = {criterion.key: criterion for criterion in assignment.version.rubric}
    try:
        if not _may_choose(request, assignment):
            raise Refused("This scorer serves every teacher, so only an admin can change it.")
        criterion = rubric.get(request.POST.get("criterion", ""))
        if criterion is None:
            raise Refused("That criterion is not in this assignment’s rubric.")
        learner = Learner.of(assignment, criterion.key)
        if "use" in request.POST:
            scorers = {str(each.pk): each for each in learner.scorers()}
            if request.POST["use"] not in scorers:
                raise Http404
            training.use_scorer(learner=learner, scorer=scorers[request.POST["use"]])
            news = "That scorer is in use again. Unreviewed suggestions will follow it shortly."
        elif "roll-back" in request.POST:
            training.roll_back(learner=learner)
            news = "Rolled back. Unreviewed suggestions will follow shortly."
        else:
            training.start_training(assignment=assignment, criterion=criterion)
            news = "Training has started. You can go on marking."
    except Refused as error:
        messages.error(request, f"{error} The present scorer stays.")
    else:
        messages.success(request, news)
    return redirect("scorer", assignment.pk)


@for_teachers
def download_corrections(request: SignedIn, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request.user, assignment_id)
    document = build_squad(corrections(_same_prompt(request, assignment)))
    headers = {"Content-Disposition": 'attachment; filename="corrections.json"'}
    return JsonResponse(document, headers=headers, json_dumps_params={"indent": 1})


@for_admins
@require_POST
def pool(request: SignedIn, prompt_id: int) -> HttpResponse:
    pooled = request.POST.get("pooled") == "yes"
    training.set_pooled(prompt=get_prompt(request.user, prompt_id), pooled=pooled)
    whose = "every teacher’s scores" if pooled else "each teacher’s own scores"
    messages.success(request, f"Unreviewed suggestions now follow {whose}.")
    return redirect("prompt", prompt_id)


def _may_choose(request: SignedIn, assignment: Assignment) -> bool:
    return request.user.is_admin or not assignment.version.prompt.pooled


def _same_prompt(request: SignedIn, assignment: Assignment) -> QuerySet[Assignment]:
    return assignments_of(request.user).filter(version__prompt=assignment.version.prompt_id)


def _score_first(assignment: Assignment, criterion: Criterion) -> QuerySet[Submission]:
    chosen = assignment.submissions.filter(
        assessment__suggestions__criterion=criterion,
        assessment__suggestions__score_first=True,
        student__machine_scores=True,
    )
    return chosen.exclude(review__scores__criterion_key=criterion.key).select_related("student")


_AT = "assignments/<int:assignment_id>/scorer/"
urlpatterns = [
    path(_AT, scorer, name="scorer"),
    path(_AT + "choose/", choose, name="scorer-choose"),
    path(_AT + "corrections/", download_corrections, name="scorer-corrections"),
    path("prompts/<int:prompt_id>/pool/", pool, name="prompt-pool"),
]
