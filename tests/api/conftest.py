import pytest
from django.core.cache import cache
from rest_framework.test import APIClient

from accounts.tokens import create_token


@pytest.fixture
def api_as(db):
    cache.clear()  # the throttle's counts

    def client(user):
        api = APIClient()
        api.default_format = "json"
        api.credentials(HTTP_AUTHORIZATION=f"Bearer {create_token(user=user, name='tests')}")
        return api

    return client


@pytest.fixture
def api(api_as, teacher):
    return api_as(teacher)
