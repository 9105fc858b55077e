from accounts.models.credentials import ApiToken, Attempt, Link
from accounts.models.people import Classroom, Role, Student, User

__all__ = ["ApiToken", "Attempt", "Classroom", "Link", "Role", "Student", "User"]
