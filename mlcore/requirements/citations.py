"""Requirements to cite or quote, decided by attributions in the forms that pupils use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from rapidfuzz import fuzz

from mlcore.findings import Answer, Evidence
from mlcore.requirements.amounts import amount, ceiling, forbids, times, without_limits
from mlcore.requirements.classifier import Aspect
from mlcore.requirements.combining import all_of, for_the_teacher
from mlcore.requirements.details import sources_wanted
from mlcore.requirements.naming import BRACKETED, Packet
from mlcore.requirements.notes import counted, listed, share
from mlcore.task import Task
from mlcore.text import Doc, Span
from mlcore.text.reporting import CREDITS_THE_TEXT, PLACE, REPORTS
from mlcore.text.terms import plain_words

WHICH_SOURCE = "I couldn’t tell which source is meant"
_FEWEST_QUOTED = 3  # words; fewer are a name or a term
_SAME_WORDS = 80
_QUOTES = r"quot\w+"


class Form(StrEnum):
    """A way of saying where something came from."""

    NUMBER = "source number"
    AUTHOR = "author"
    TITLE = "title"
    PLACE = "paragraph, line or page number"
    BRACKETS = "citation in brackets"
    LIST = "list of sources"
    NAME = "name"  # "according to Reuters"
    TEXT = "text"  # "the article says"


_NAME = r"(?:(?:Dr|Mr|Mrs|Ms|Prof)\.? )?[A-Z][\w'’-]+"
_PATTERNS = {
    Form.PLACE: PLACE,
    Form.BRACKETS: re.compile(
        rf"\( ?(?:{_NAME}(?: et al\.?)?[,. ]{{1,3}}(?:pp?\.? ?)?[0-9]{{1,4}}"
        r"|[0-9]{1,2}(?:(?:[-–,&]| and) ?[0-9]{1,2})?|[Ss][0-9] ?[PpLl][0-9]{1,2})\.? ?\)"
        # After a quotation, any brackets that end in a small number.
        r"|[”\"¨][., ]{0,3}\([^()$]{0,60}(?<![0-9])[0-9]{1,2}\.? ?\)"
        r"|\[[0-9]{1,2}\]|(?<=[.,”\"a-z]{2})[¹²³⁴-⁹]"
    ),
    Form.LIST: re.compile(
        r"(?i)^(?:works? cited|bibliography|references|sources(?: used)?)(?::|$)"
    ),
    Form.NAME: re.compile(rf"\b[Aa]cc?ording to (?:the |an? )?(?:[\w-]+ ){{0,4}}?{_NAME}"),
    Form.TEXT: CREDITS_THE_TEXT,
}
_SPEAKER = re.compile(
    rf"(?<=\w )(?!United )(?:{_NAME}(?: \([^()]{{1,60}}\))?,? (?:once |also )?(?:{REPORTS})"
    rf"|(?:{REPORTS}) {_NAME})\b"
)
_OPEN_BRACKET = re.compile(r"\([^()]{1,60}\.$")
_OWN_PARAGRAPH = re.compile(r"\b[Ii] (?:\w+ ){1,2}in the \w+ paragraph")
_ASKS_FOR = {
    Form.NUMBER: r"by (?:\w+ or )?number|source numbers?|\bsource [1A]\b",
    Form.AUTHOR: r"\bauthors?\b|\bby name\b",
    Form.TITLE: r"\btitles?\b",
    Form.PLACE: r"(?<!cited )(?<!references )(?<!graphy )\b(?:paragraph|line|page)s?\b(?! of)",
    Form.BRACKETS: r"bracket|parenthe|footnote",
    Form.LIST: r"works cited|bibliograph|reference list|list (?:of )?(?:your )?(?:ref|sources)",
}


@dataclass(frozen=True)
class Attribution:
    span: Span  # its sentence
    forms: frozenset[Form]
    sources: frozenset[int]


def forms_asked(text: str) -> list[Form]:
    """Return the forms that a requirement names. Crediting "the author" names none."""
    if re.search(r"(?i)\b(?:credit|acknowledge)", text):
        return []
    return [form for form, pattern in _ASKS_FOR.items() if re.search(pattern, text, re.IGNORECASE)]


def quotations_allowed(text: str) -> int | None:
    """Return the most that a requirement allows, unless it sets no limit or also asks for some."""
    # "Don't quote without citing" is about how to quote, and "in the introduction" about where.
    other = re.search(
        r"(?i)\b(?:at least|min(?:imum)?|without|unless|except|paragraphs?|intro(?:duction)?"
        r"|conclusion)\b",
        text,
    )
    return None if other else ceiling(text, _QUOTES)


def restricts_quoting(text: str) -> bool:
    """Whether a requirement says how, where or at what length to quote, which is not checked."""
    if quotations_allowed(text) is not None:
        return False
    rest = without_limits(text)
    asks = amount(rest, _QUOTES) or re.search(rf"(?i)\ban? (?:\w+ )?{_QUOTES}|^quote the", rest)
    return forbids(text, _QUOTES) or (rest != text and not asks)


def check_citations(
    text: str, aspects: Sequence[Aspect], doc: Doc, task: Task, evidence: Sequence[Evidence]
) -> Answer:
    if Aspect.QUOTATION in aspects and restricts_quoting(text):
        return for_the_teacher()
    packet, answers = Packet(task), []
    if Aspect.QUOTATION in aspects:
        answers.append(_quotes(text, doc, task, packet, evidence))
    if Aspect.ATTRIBUTION in aspects:
        answers.append(_cites(text, doc, packet, evidence))
    return all_of(answers)


def attributions(doc: Doc, packet: Packet) -> list[Attribution]:
    found = []
    for span in _with_their_brackets(doc):
        text = _OWN_PARAGRAPH.sub("I", doc[span])
        named = _named(text, packet)
        forms = {form for form, pattern in _PATTERNS.items() if pattern.search(text)}
        forms |= {form for form, sources in named.items() if sources}
        for inside in BRACKETED.findall(text):
            if PLACE.search(inside) or any(_named(f"({inside})", packet).values()):
                forms.add(Form.BRACKETS)
        if _SPEAKER.search(text):
            forms.add(Form.TEXT)
        # An essay may carry the article's title as its own.
        if forms and not (forms == {Form.TITLE} and span == doc.paragraphs[0] and text[-1] != "."):
            exact = named[Form.NUMBER] | named[Form.TITLE]
            found.append(
                Attribution(span, frozenset(forms), frozenset(exact or named[Form.AUTHOR]))
            )
    return found


def _with_their_brackets(doc: Doc) -> list[Span]:
    """Return the sentences, joining two that were cut at an abbreviation, as in "(Ph. 3)"."""
    whole: list[Span] = []
    for span in doc.sentences:
        if whole and doc[span][0].isdigit() and _OPEN_BRACKET.search(doc[whole[-1]]):
            whole[-1] = Span(whole[-1].start, span.end)
        else:
            whole.append(span)
    return whole


def _named(text: str, packet: Packet) -> dict[Form, set[int]]:
    return {
        Form.NUMBER: packet.numbered_in(text),
        Form.AUTHOR: packet.authors_in(text),
        Form.TITLE: packet.titles_in(text),
    }


def _only_mentions(doc: Doc, found: Sequence[Attribution], evidence: Sequence[Evidence]) -> bool:
    """Whether the reading is named just once, and not beside anything that is taken from it."""
    [first, *others] = found
    if others or not first.forms <= {Form.TITLE, Form.TEXT}:
        return False
    if not evidence:
        return first.span == doc.sentences[0]  # it only says what the essay is about
    following = doc.sentences[doc.sentences_in((first.span.start, len(doc.text)))][:2]
    return not any(first.span.start <= one.start < following[-1].end for one in evidence)


def _cites(text: str, doc: Doc, packet: Packet, evidence: Sequence[Evidence]) -> Answer:
    every, asked = attributions(doc, packet), forms_asked(text)
    found = [one for one in every if one.forms.intersection(asked or set(Form) - {Form.TEXT})]
    if not found and every and not asked and len(packet) == 1:
        found = every  # with one source, "the article says" leaves no doubt
    if not found:
        vague = WHICH_SOURCE if every and packet else "I found no citation"
        note = f"I found no {listed(asked, 'or')}" if asked else vague
        return Answer.at([one.span for one in every], answered=False, confidence=0.1, note=note)

    used = {form for one in found for form in one.forms}
    lacking = [form for form in asked if form not in used and not re.search(r"\bor\b", text)]
    wanted = amount(text, "citations?|references?") or times(text) or 1
    sources = min(sources_wanted(text, packet), len(packet))
    cited = {source for one in found for source in one.sources}
    too_few = sources > 1 and len(cited) < sources
    notes = [
        share(len(found), wanted, "citation"),
        *[f"names {share(len(cited), sources, 'source')}"] * (too_few and bool(cited)),
        *[f"I found no {listed(lacking, 'or')}"] * bool(lacking),
    ]
    met = len(found) >= wanted and not too_few and not lacking
    # A paragraph's number names a source too, to someone who knows the packet.
    unsure = too_few and not lacking and len(cited) + sum(not a.sources for a in found) >= sources
    mentioned = met and bool(packet) and not asked and _only_mentions(doc, found, evidence)
    return Answer.at(
        [one.span for one in found],
        answered=met,
        confidence=0.6 if mentioned else 0.95 if met else 0.45 if unsure else 0.1,
        unsure=unsure or mentioned,
        note="; ".join(notes),
    )


def _is_title(quoted: str, titles: Sequence[str]) -> bool:
    capitals = all(word[0].isupper() for word in re.findall(r"[^\W\d]{5,}", quoted))
    plain = " ".join(plain_words(quoted))
    in_title_case = capitals and len(re.findall(r"\b[A-Z][a-z]", quoted)) > 2
    return in_title_case or any(fuzz.ratio(plain, title) > _SAME_WORDS for title in titles)


def _quotes(
    text: str, doc: Doc, task: Task, packet: Packet, evidence: Sequence[Evidence]
) -> Answer:
    """Count what stands in quotation marks and comes from an article, if the task has any."""
    articles = [" ".join(plain_words(article)) for article in task.articles]
    titles = [" ".join(plain_words(source.title)) for source in packet.sources]
    found, wrong, used = [], 0, set()
    for span in doc.quotations:
        words = doc.plain[doc.words_in(span)]
        if len(words) < _FEWEST_QUOTED or _is_title(doc[span], titles):
            continue
        around = [one for one in evidence if one.start < span.end and span.start < one.end]
        opening = " ".join(words[:12])
        if any(one.mismatch for one in around):
            wrong += 1
        elif not articles or any(fuzz.partial_ratio(opening, a) > _SAME_WORDS for a in articles):
            found.append(span)
            used |= {packet.source_of(one.source) for one in around}
    if (most := quotations_allowed(text)) is not None:
        met = len(found) + wrong <= most
        note = counted(len(found) + wrong, "quotation") + f", of {most} allowed" * (not met)
        return Answer.at(
            [] if met else found, answered=met, confidence=0.95 if met else 0.05, note=note
        )
    sources = min(sources_wanted(text, packet), len(packet))
    asked = without_limits(text)
    wanted = max(amount(asked, f"{_QUOTES}|lines?|phrases?") or times(asked) or 1, sources)
    too_few = sources > 1 and len(used) < sources
    note = share(len(found), wanted, "quotation")
    note += f", from {share(len(used), sources, 'source')}" * (too_few and bool(used))
    note += f"; {counted(wrong, 'misquotation')} not counted" * bool(wrong)
    met = len(found) >= wanted and not too_few
    unsure = met and asked != text  # the limit is for the teacher to check
    confidence = 0.6 if unsure else 0.95 if met else 0.05
    return Answer.at(found, answered=met, confidence=confidence, unsure=unsure, note=note)
