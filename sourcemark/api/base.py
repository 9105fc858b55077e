"""What every endpoint shares: tokens, errors, pages of results and exact fields."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.authentication import TokenScheme
from rest_framework import exceptions, pagination, serializers, status, views
from rest_framework.authentication import TokenAuthentication
from rest_framework.response import Response

from accounts.errors import Refused
from accounts.models import User
from accounts.tokens import user_for_token
from accounts.versions import Conflict, Gone


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = user_for_token(key)
        if user is None or not user.is_teacher:
            raise exceptions.AuthenticationFailed("This token is unknown or has been revoked.")
        return user, None


class BearerScheme(TokenScheme):  # type: ignore[no-untyped-call]
    target_class = "sourcemark.api.base.BearerToken"
    priority = 1


class Pages(pagination.PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200


class Endpoint(views.APIView):
    access = "teachers"  # the rule that `accounts.access` would give a page
    authentication_classes = [BearerToken]

    @property
    def teacher(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def read(self, fields: type["Fields"], *, partial: bool = False) -> dict[str, Any]:
        body = fields(data=self.request.data, partial=partial)
        body.is_valid(raise_exception=True)
        return dict(body.validated_data)

    def page(self, found: Any, fields: type["Fields"], expand: Any = list) -> Response:
        """One page of a queryset. `expand` turns its rows into what `fields` describes."""
        pages = Pages()
        rows = expand(pages.paginate_queryset(found, self.request, self))
        return pages.get_paginated_response(fields(rows, many=True).data)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Refused) and not isinstance(exc, Gone):
            conflict = isinstance(exc, Conflict)
            code = status.HTTP_409_CONFLICT if conflict else status.HTTP_400_BAD_REQUEST
            return Response({"detail": str(exc)}, code)
        return super().handle_exception(exc)


class Number(serializers.FloatField):
    """A float that is not read from `true` or `false`, as Python would."""

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):
            self.fail("invalid")
        return super().to_internal_value(data)


class Fields(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        # A misspelt field would otherwise be dropped, and the caller told that all went well.
        if isinstance(data, Mapping) and (unknown := set(data) - set(self.fields)):
            raise serializers.ValidationError(
                {name: ["There is no such field."] for name in unknown}
            )
        return super().to_internal_value(data)
