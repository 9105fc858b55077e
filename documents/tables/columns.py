"""What a table's headers mean."""

import re
from collections.abc import Sequence
from enum import Enum

from documents.identity.names import name_words

_WHOSE = r"(?:(?:what is |whats |enter |type |please enter )?your |students? ?|pupils? ?)?"


class Column(Enum):
    """What a column holds.

    Each value matches a header's words, without case, accents or punctuation.
    """

    ESSAY = (
        _WHOSE + r"(?:full ?|online )?(?:essays?|text|responses?|answers?|submission|writing|body"
        r"|summary)(?: ?text| body)?|aufsatz|ensayo|texto|texte|redaccion|respuesta|reponse"
    )
    NAME = (
        _WHOSE + r"(?:full ?|display ?|first (?:and )?last )?names?"
        r"(?: first (?:and )?last| last (?:name )?first(?: name)?)?|students?|pupil|learner|author"
        r"|first name (?:and )?(?:last name|surname)|last (?:name )?first(?: name)?"
        r"|nombre completo|alumno|estudiante"
        r"|nom complet|eleve|vollstandiger name|schuler|naam|nome|nombre|nom"
    )
    GIVEN_NAME = _WHOSE + r"(?:first|given|fore) ?names?|first|vorname|prenom|voornaam"
    FAMILY_NAME = (
        _WHOSE + r"(?:last|family|sur) ?names?|last|nachname|apellidos?(?: s)?|nom de famille"
        r"|achternaam|cognome"
    )
    EMAIL = (
        _WHOSE + r"(?:school )?e ?mail(?: ?address| adresse)?|mail|courriel|adresse (?:e mail"
        r"|de courriel)|(?:direccion de )?correo(?: electronico)?"
    )
    USERNAME = r"user ?name|login(?: id)?|sis login id|benutzername|nombre de usuario"
    ID = r"id|(?:essay|submission|response|text) ?id|identifier"
    SIS_ID = r"sis (?:user )?id|sourced ?id|(?:student|pupil) ?(?:id|number|no)|id ?number"
    SCORE = (
        r"(?:teachers? |final |total |overall |essay |holistic )?(?:score|grade|marks?|points)"
        r"(?: (?:out of |of )?\d+(?: (?:to )?\d+)?)?|punkte|nota|puntuacion"
    )
    SECTION = r"section|class|period|class period|group|homeroom|klasse"
    NOTES = r"(?:teachers? )?(?:feedback|comments?|notes?)(?: comments)?|prompt|question|article"
    SOMEONE_ELSE = (
        r".*\b(?:parent|guardian|carer|teacher|instructor|tutor|peer|partner|reviewer|marker|grader)"
        r"s?(?: \d)?(?: full)?(?: name| e ?mail(?: address)?)?"
    )
    ROLE = r"role"
    STATUS = r"status"
    ATTEMPT = r"attempt(?: number| no)?|versuch|intento|tentative"
    TIME = (
        r"time ?stamp|date|(?:date |time )?(?:submitted|completed|started)(?: at| on)?"
        r"|(?:start|completion|submission) (?:time|date)|marca temporal|zeitstempel|horodateur"
    )


def meaning(header: str) -> Column | None:
    words = " ".join(name_words(header[:100]))
    return next((column for column in Column if re.fullmatch(column.value, words)), None)


class Layout:
    """Finds a row's cells by what their headers mean."""

    def __init__(self, header: Sequence[str]) -> None:
        self._meanings = [meaning(cell) for cell in header]

    def places(self, column: Column) -> list[int]:
        return [place for place, found in enumerate(self._meanings) if found is column]

    def known(self, place: int) -> bool:
        return self._meanings[place] is not None

    def cell(self, row: Sequence[str], column: Column) -> str:
        cells = (" ".join(row[place].split()) for place in self.places(column))
        return next(filter(None, cells), "")

    def name(self, row: Sequence[str]) -> str:
        whole = self.cell(row, Column.NAME)
        given, family = self.cell(row, Column.GIVEN_NAME), self.cell(row, Column.FAMILY_NAME)
        part = given or family
        if whole and not (given and family) and set(name_words(part)) <= set(name_words(whole)):
            return whole
        # Beside "Surname" or "First name", a plain "Name" is the other half.
        return f"{given or whole} {family or whole}".strip()
