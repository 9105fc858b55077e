from accounts.models.credentials import ApiToken, Attempt, Identity, Link
from accounts.models.people import Classroom, Role, Student, User

__all__ = ["ApiToken", "Attempt", "Classroom", "Identity", "Link", "Role", "Student", "User"]
