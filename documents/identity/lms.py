"""What each LMS writes into the names of the files and folders in its download."""

import re
from collections.abc import Sequence

from documents.identity.hints import StudentHint
from documents.identity.names import EMAIL, SCHOOL_WORD, looks_like_name

_CANVAS = re.compile(
    r"(?P<name>[^\sA-Z_\d][^\sA-Z_]*(?:_[^\sA-Z_\d]+)*?|)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_"
    r"(?:[1-9]\d+_.+|(?:text|link)(?:-\d+| \(\d+\))?\.html)"
)
_DATE = re.compile(r"(?:20\d\d_\d\d_\d\d?|\d\d?_\d\d_(?:20)?\d\d|20\d\d[01]\d[0-3]\d_\d{6})(?!\d)")
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?anon(?:_LATE)?_[A-Za-z0-9]{5}_(?:\d+_|text|link).+")
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_.*|\.\w+)?")
_BLIND = re.compile(r"Participant|Participante|Teilnehmer.*|Deelnemer|Partecipante")
BLACKBOARD = re.compile(
    r"(?P<attempt>.+_(?P<username>[^_]+)_attempt_\d{4}(?:-\d\d){5})(?:_.+|(?P<receipt>\.txt))"
)
_TEAMS_FOLDER = re.compile(r"(?:submitted|working) files", re.IGNORECASE)
_VERSION = re.compile(r"(?:versi[oó]ne?|versão|versie|wersja|verze|versjon) (\d+)", re.IGNORECASE)


def hint_from_path(path: str, class_folders: int = 0) -> StudentHint:
    """Whose file this is, going by its path, which runs through any zips around it.

    The first `class_folders` parts hold a whole class's work, so no name is guessed from them.
    """
    parts = path.split("/")
    # Outermost first: the LMS named that part, and the student named whatever is inside it.
    for place, part in enumerate(parts):
        if hint := _moodle(part) or _blackboard(part) or _canvas(part) or _teams(parts, place):
            return hint
    return StudentHint(guesses=_guesses(parts[class_folders:]))


def _moodle(part: str) -> StudentHint | None:
    if not (found := _MOODLE.fullmatch(part)):
        return None
    name = "" if _BLIND.fullmatch(found["name"]) else found["name"].replace("_", " ")
    return StudentHint(name=name, lms="moodle", lms_id=found["id"])


def _blackboard(part: str) -> StudentHint | None:
    found = BLACKBOARD.fullmatch(part)
    return StudentHint(username=found["username"], lms="blackboard") if found else None


def _canvas(part: str) -> StudentHint | None:
    if _CANVAS_ANONYMOUS.fullmatch(part):
        return StudentHint(lms="canvas", late="LATE_" in part[:10])
    found = _CANVAS.fullmatch(part)
    # "rivera_2026_12_05.docx" has the same shape, and would give a whole class one id.
    if not found or SCHOOL_WORD.fullmatch(found["name"]) or _DATE.match(part, found.start("id")):
        return None
    name = found["name"].replace("_", " ")
    return StudentHint(name=name, lms="canvas", lms_id=found["id"], late=bool(found["late"]))


def _teams(parts: list[str], place: int) -> StudentHint | None:
    """Submitted files/NAME/ASSIGNMENT/Version N/file, known by either of its two fixed folders."""
    below = parts[place + 1 : -1]
    if _TEAMS_FOLDER.fullmatch(parts[place]) and below and looks_like_name(below[0]):
        return StudentHint(name=below[0], lms="teams")
    if len(below) > 1 and _VERSION.fullmatch(below[1]) and looks_like_name(parts[place]):
        return StudentHint(name=parts[place], lms="teams")
    return None


def _guesses(parts: list[str]) -> tuple[str, ...]:
    """Likely names with capitals, then each part whole in lower case, for a roster to search."""
    stems = [re.sub(r"(?:\.[A-Za-z]\w{1,4})$", "", parts[-1])]
    stems += [part.removesuffix(".zip") for part in reversed(parts[:-1])]
    emails = [email for stem in stems for email in EMAIL.findall(stem)]
    stems = [EMAIL.sub("", stem) for stem in stems]
    names = [name for stem in stems for name in _names_in(stem)]
    return tuple(dict.fromkeys(filter(None, [*names, *emails, *map(str.lower, stems)])))


def _names_in(stem: str) -> list[str]:
    names = []
    for piece in re.split(r" [-–—] |[()\[\]]", stem):
        gaps = r"[_\s]+" if re.search(r"[_\s]", piece) else r"[.-]|(?<=[a-z]{2})(?=[A-Z][a-z])"
        words = [
            "|" if SCHOOL_WORD.fullmatch(word) or re.search(r"\d|^-$|^[Mm]y$", word) else word
            for word in re.split(gaps, piece)
        ]
        runs = (run.strip() for run in " ".join(words).split("|"))
        names += [run.title() if run.islower() else run for run in runs]
    return [name for name in names if looks_like_name(name)]


def in_order_handed_in(paths: Sequence[str]) -> list[int]:
    """Places in `paths`, in their own order but for what must be read before something else.

    A Teams version follows earlier ones, and a Blackboard receipt precedes its files.
    """
    first_places: dict[str, int] = {}
    keys = []
    for place, path in enumerate(paths):
        group, rank = path, 0
        if attempt := BLACKBOARD.fullmatch(path):
            group, rank = attempt["attempt"], 0 if attempt["receipt"] else 1
        elif version := _VERSION.search(path.rpartition("/")[0]):
            group, rank = path[: version.start()], int(version[1])
        keys.append((first_places.setdefault(group, place), rank, place))
    return [place for *_, place in sorted(keys)]


def is_working_copy(path: str, paths: Sequence[str]) -> bool:
    """Whether this is a Teams working file of an assignment that the student also submitted."""
    before, working, after = path.partition("Working files/")
    submitted = f"{before}Submitted files/{after.rpartition('/')[0]}/"
    return bool(working) and any(other.startswith(submitted) for other in paths)
