"""What a platform says in a launch or a roster, checked for shape."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from documents.cleaning import clean_line

_LTI = "https://purl.imsglobal.org/spec/lti"
ROSTER_SCOPE = f"{_LTI}-nrps/scope/contextmembership.readonly"
SCORE_SCOPE = f"{_LTI}-ags/scope/score"
RESULT_SCOPE = f"{_LTI}-ags/scope/result.readonly"
_IN_THE_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"

Id = Annotated[str, Meta(min_length=1, max_length=255, pattern=r"^[^\x00]*$")]


class Person(Struct, kw_only=True):
    """Someone whom a launch or a roster describes. The two differ only in ids and roles."""

    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None

    @property
    def full_name(self) -> str:
        """The person's name, or nothing if the platform withholds names."""
        parts = [self.name] if self.name else [self.given_name, self.family_name]
        return clean_line(" ".join(filter(None, parts)))[:200]


class Member(Person):
    user_id: Id
    roles: list[str] = []
    status: str = "Active"
    lis_person_sourcedid: str | None = None


class Context(Struct):
    id: Id
    title: str | None = None
    label: str | None = None


class ResourceLink(Struct):
    id: Id
    title: str | None = None


class Product(Struct):
    product_family_code: str | None = None


class RosterService(Struct):
    context_memberships_url: str = ""


class GradeService(Struct):
    scope: list[str] = []
    lineitem: str | None = None


class DeepLinking(Struct):
    deep_link_return_url: str
    title: str | None = None
    data: Any = None


class Claims(Person, kw_only=True):
    sub: Id
    deployment: Id = field(name=f"{_LTI}/claim/deployment_id")
    message: str = field(name=f"{_LTI}/claim/message_type")
    roles: list[str] = field(name=f"{_LTI}/claim/roles")
    context: Context = field(name=f"{_LTI}/claim/context")
    link: ResourceLink | None = field(name=f"{_LTI}/claim/resource_link", default=None)
    custom: dict[str, Any] | list[Any] | None = field(name=f"{_LTI}/claim/custom", default=None)
    product: Product | None = field(name=f"{_LTI}/claim/tool_platform", default=None)
    roster: RosterService | None = field(name=f"{_LTI}-nrps/claim/namesroleservice", default=None)
    grades: GradeService | None = field(name=f"{_LTI}-ags/claim/endpoint", default=None)
    choosing: DeepLinking | None = field(
        name=f"{_LTI}-dl/claim/deep_linking_settings", default=None
    )

    @property
    def course_name(self) -> str:
        return clean_line(self.context.title or self.context.label or "")[:200] or "My course"

    def parameter(self, name: str) -> str:
        """A custom parameter. A platform leaves a `$variable` that it does not know as it is."""
        value = self.custom.get(name) if isinstance(self.custom, dict) else None
        return "" if value is None or str(value).startswith("$") else clean_line(str(value))


def teaches(roles: list[str]) -> bool:
    """Whether they teach this course. A role in the school or the system counts for nothing."""
    return _has(roles, "Instructor")


def studies(roles: list[str]) -> bool:
    return _has(roles, "Learner") and not teaches(roles) and not is_test_student(roles)


def is_test_student(roles: list[str]) -> bool:
    """Whether this is a teacher looking through Canvas's Student View."""
    return _TEST_USER in roles


def _has(roles: list[str], role: str) -> bool:
    return role in roles or _IN_THE_COURSE + role in roles  # Moodle's rosters use the short form
