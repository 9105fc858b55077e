"""What each LMS writes into the names of the files and folders in its download."""

import re
from collections.abc import Sequence
from contextlib import suppress

from dateutil.parser import parse

from documents.identity.hints import StudentHint
from documents.identity.names import EMAIL, SCHOOL_WORD, looks_like_name

_CANVAS = re.compile(
    r"(?P<name>[^\sA-Z_\d][^\sA-Z_]*(?:_[^\sA-Z_\d]+)*?|)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_"
    r"(?:[1-9]\d\d+_.+|(?:text|link)(?:-\d+| \(\d+\))?\.html)"
)
_YEAR, _DAY = r"20[1-4]\d", r"(?:[01]?\d[0-3]\d|[0-3]?\d[01]\d|\d\d?)"
_FULL_DATE = rf"(?:{_YEAR}[01]\d[0-3]\d|[0-3]\d[0-3]\d{_YEAR})"
# Two numbers of which one is a year or a date, or a short date and the time of day.
_DATE = re.compile(
    rf"(?:{_YEAR}_{_DAY}|{_DAY}_{_YEAR}|{_YEAR}_{_YEAR}|{_FULL_DATE}_\d{{1,6}}"
    rf"|\d\d?_{_FULL_DATE}|(?:[0-3]\d){{3}}_[12]\d[0-5]\d)_"
)
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?anon(?:_LATE)?_[A-Za-z0-9]{5}_(?:\d+_|text|link).+")
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_.*|\.\w+)?")
_GROUP = re.compile(r".*(?:\d|\b(?:team|group|grupo|gruppe|groupe)\b)[^-]*-(?=\S+ \S)", re.I)
_BRIGHTSPACE = re.compile(r"\d+-\d+ - (?P<name>.+?) ?- (?P<time>\w+ \w+,? \d{4} \d+(?: [AP]M)?).*")
_SAKAI = re.compile(r"(?P<name>[^(),]+, [^(),]+?)\((?P<username>[^\s()]*[^\s()\d][^\s()]*)\)")
_SAKAI_EXTRAS = re.compile(r"comments\.txt|feedbackText\.html|Feedback Attachment\(s\)/.*")
_INDEX = re.compile(r"index\.html?|manifest\.(?:txt|xml|json)", re.IGNORECASE)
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
        named = _moodle(part) or _blackboard(part) or _canvas(part) or _brightspace(part)
        if hint := named or _sakai(part) or _teams(parts, place):
            return hint
    return StudentHint(guesses=_guesses(parts[class_folders:]))


def _moodle(part: str) -> StudentHint | None:
    if not (found := _MOODLE.fullmatch(part)):
        return None
    # A group's name may come first: "Blue team-Ana Rivera".
    name = _GROUP.sub("", found["name"].replace("_", " "), count=1)
    name = "" if _BLIND.fullmatch(name) else name
    return StudentHint(name=name, lms="moodle", lms_id=found["id"])


def _brightspace(part: str) -> StudentHint | None:
    found = _BRIGHTSPACE.fullmatch(part)
    return StudentHint(name=found["name"], lms="brightspace") if found else None


def _sakai(part: str) -> StudentHint | None:
    found = _SAKAI.fullmatch(part)
    return StudentHint(found["name"], username=found["username"], lms="sakai") if found else None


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

    A student's later attempt follows earlier ones, and a Blackboard receipt precedes its files.
    """
    first_places: dict[str, int] = {}
    keys = []
    for place, path in enumerate(paths):
        group, rank = _attempt(path)
        keys.append((first_places.setdefault(group, place), rank, place))
    return [place for *_, place in sorted(keys)]


def _attempt(path: str) -> tuple[str, str]:
    """What one student's attempts have in common, and a key that sorts them oldest first."""
    if attempt := BLACKBOARD.fullmatch(path):
        student, _, time = attempt["attempt"].rpartition("_")
        return student, time if attempt["receipt"] else f"{time} files"
    if version := _VERSION.search(path.rpartition("/")[0]):
        return path[: version.start()], version[1].zfill(9)
    if dated := next(filter(None, map(_BRIGHTSPACE.fullmatch, path.split("/"))), None):
        with suppress(ValueError, OverflowError):
            # "1015 AM" is 10:15.
            return dated["name"], str(parse(re.sub(r"(\d\d)( [AP]M)?$", r":\1\2", dated["time"])))
    return path, ""


def why_skipped(path: str, paths: Sequence[str]) -> str:
    """Why a file of an LMS's download is no student's work, or "" if it may be."""
    if _is_working_copy(path, paths):
        return "A Teams working copy. The submitted file is read instead."
    if len(paths) > 1 and _is_record(path, paths):
        return "The LMS’s own record of the download, not a piece of work."
    return ""


def _is_working_copy(path: str, paths: Sequence[str]) -> bool:
    """Whether this is a Teams working file of an assignment that the student also submitted."""
    before, working, after = path.partition("Working files/")
    submitted = f"{before}Submitted files/{after.rpartition('/')[0]}/"
    return bool(working) and any(other.startswith(submitted) for other in paths)


def _is_record(path: str, paths: Sequence[str]) -> bool:
    folder, _, name = path.rpartition("/")
    parts = path.split("/")
    own = next((at for at, part in enumerate(parts, 1) if _SAKAI.fullmatch(part)), None)
    if name.lower() == "timestamp.txt" or (own and _SAKAI_EXTRAS.fullmatch("/".join(parts[own:]))):
        return True
    if name in ("grades.csv", "grades.xls"):
        return any(hint_from_path(other).lms == "sakai" for other in paths)
    if not _INDEX.fullmatch(name) or hint_from_path(path).lms:
        return False
    # A student's own web page has pictures and styles beside it, and no other essays.
    beside = [other for other in paths if other.startswith(folder) and other != path]
    essays = sum(other.endswith((".docx", ".pdf", ".txt", ".odt", ".rtf")) for other in beside)
    return essays > 1 or any(hint_from_path(other).lms for other in beside)
