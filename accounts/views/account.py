"""A teacher's own name, password and API tokens."""

from django.contrib import auth, messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from accounts import throttle
from accounts.access import SignedIn, for_account_holders
from accounts.forms.staff import ChangePasswordForm, DetailsForm, TokenForm
from accounts.models import User
from accounts.tokens import create_token


@for_account_holders
def account(request: SignedIn) -> HttpResponse:
    # A copy, so that a refused name does not show in the page's header.
    details = DetailsForm(request.POST or None, instance=User.objects.get(pk=request.user.pk))
    if details.is_valid():
        details.save()
        messages.success(request, "Your details are saved.")
        return redirect("account")
    return _page(request, details=details)


@for_account_holders
@require_POST
def change_password(request: SignedIn) -> HttpResponse:
    user = request.user
    form = ChangePasswordForm(user, request.POST)
    if form.is_valid():
        try:
            if throttle.attempt(
                throttle.password_limits(request, user.username),
                lambda: user if user.check_password(form.cleaned_data["present"]) else None,
            ):
                form.save()
                user.links.all().delete()
                auth.update_session_auth_hash(request, user)
                messages.success(request, "Password changed. You are signed out everywhere else.")
                return redirect("account")
            form.add_error("present", "That is not your present password.")
        except throttle.TooManyAttempts as refusal:
            form.add_error(None, str(refusal))
    return _page(request, password=form)


@for_account_holders
@require_POST
def new_token(request: SignedIn) -> HttpResponse:
    form = TokenForm(request.POST)
    if form.is_valid():
        name = form.cleaned_data["purpose"]
        if not request.user.tokens.filter(name=name).exists():  # or a reload would make another
            return _page(request, token=create_token(user=request.user, name=name))
        form.add_error("purpose", "You have a token for that already. Revoke it to make another.")
    return _page(request, token_form=form)


@for_account_holders
@require_POST
def revoke_token(request: SignedIn, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens.all(), pk=token_id)
    token.delete()
    messages.success(request, f"The token “{token}” no longer works.")
    return redirect("account")


def _page(request: SignedIn, **shown: object) -> HttpResponse:
    context = {
        "details": DetailsForm(instance=request.user),
        "password": ChangePasswordForm(request.user),
        "token_form": TokenForm(),
        "tokens": request.user.tokens.all(),
    }
    return render(request, "accounts/account.html", {**context, **shown})


urlpatterns = [
    path("account/", account, name="account"),
    path("account/password/", change_password, name="account-password"),
    path("account/tokens/", new_token, name="token-new"),
    path("account/tokens/<int:token_id>/revoke/", revoke_token, name="token-revoke"),
]
