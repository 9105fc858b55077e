"""What the editor's buttons do to the sheet. A button's value is a verb and its arguments."""

from contextlib import suppress
from typing import Any

from accounts.errors import Refused
from documents.cleaning import clean_text
from grading.setup.prompt_editor.form import (
    ArticleRow,
    CriterionRow,
    LevelRow,
    RequirementRow,
    Sheet,
    typed,
)
from mlcore.requirements.proposing import propose_requirements
from mlcore.task import Scale


def press(sheet: Sheet, button: str) -> str:
    """Changes the sheet, and returns the id of the element that should have the focus next."""
    lists: dict[str, list[Any]] = {
        "article": sheet.articles,
        "picture": sheet.pictures,
        "requirement": sheet.requirements,
        "criterion": sheet.criteria,
    }
    blanks = {"article": ArticleRow, "requirement": RequirementRow, "criterion": CriterionRow}
    # A second click may name a row that the first one removed.
    with suppress(LookupError, OverflowError, ValueError):
        match button.split():
            case ["add", "level", index]:
                levels = _with_new_level(sheet.criteria[int(index)])
                return f"level-{index}-{len(levels) - 1}"
            case ["remove", "level", index, level]:
                del sheet.criteria[int(index)].levels[int(level)]
                return f"add-level-{index}"
            case ["add", kind]:
                lists[kind].append(blanks[kind]())
                return f"{kind}-{len(lists[kind]) - 1}"
            case ["remove", kind, index]:
                del lists[kind][int(index)]
                return f"add-{kind}"
            case ["raise", kind, index] if int(index) > 0:
                lists[kind].insert(int(index) - 1, lists[kind].pop(int(index)))
                return f"{kind}-{int(index) - 1}"
            case ["split", "article", index]:
                _split_article(sheet, int(index))
                return f"article-{index}"
            case ["split", index] if parts := sheet.requirements[int(index)].parts:
                sheet.requirements[int(index) : int(index) + 1] = map(RequirementRow, parts)
                return f"requirement-{index}"
            case ["propose"]:
                return _propose(sheet)
            case [
                "start" | "read" | "use" | "discard",
                "rubric",
            ]:  # `rubric_actions` has done the work
                return "understood" if sheet.imported else "criterion-0"
    return ""


def _split_article(sheet: Sheet, index: int) -> None:
    """Gives each source of a packet its own row. Its task fills the instructions, if empty."""
    row = sheet.articles[index]
    if packet := row.packet:
        sheet.articles[index : index + 1] = [
            ArticleRow(source.title[:200] or row.title, source.text, ocr=row.ocr)
            for source in packet.sources
        ]
        sheet.instructions = sheet.instructions if sheet.instructions.strip() else packet.task


def _propose(sheet: Sheet) -> str:
    if not sheet.instructions.strip():
        raise Refused("Paste the instructions above first.")
    kept = [row for row in sheet.requirements if (row.text + row.question).strip()]
    present = {row.text.strip().casefold() for row in kept}
    proposed = propose_requirements(clean_text(sheet.instructions))
    new = [RequirementRow(text) for text in proposed if text.casefold() not in present]
    if not new:
        raise Refused(
            f"I couldn’t find any {'more ' * bool(kept)}requirements in the instructions. "
            "You can add your own."
        )
    sheet.requirements = kept + new
    return f"requirement-{len(kept)}"


def _with_new_level(criterion: CriterionRow) -> list[LevelRow]:
    """The levels and a new one, at the lowest score that has none."""
    score = ""
    with suppress(ValueError, OverflowError):  # the scale may be half typed
        scale = Scale(float(criterion.minimum), float(criterion.maximum), float(criterion.step))
        described = {level.score for level in criterion.levels}
        steps = range(len(described) + 1)
        scores = (typed(scale.snap(scale.minimum + n * scale.step)) for n in steps)
        score = next((each for each in scores if each not in described), "")
    criterion.levels.append(LevelRow(score))
    return criterion.levels
