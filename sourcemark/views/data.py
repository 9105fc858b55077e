from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from accounts.access import SignedIn, for_admins


@for_admins
def data(request: SignedIn) -> HttpResponse:
    return render(request, "admin_base.html")


urlpatterns = [path("manage/data/", data, name="data")]
