"""Proposes the trait that a rubric's criterion judges, from its name and descriptors."""

import re
from collections.abc import Iterable

from mlcore.task import LANGUAGE_TRAITS, Trait


def _any(words: str) -> re.Pattern[str]:
    """Each alternative is the start of a word, so that it covers the word's other forms."""
    return re.compile(rf"\b(?:{words})")


# Wording that points at one trait, in a name or in a descriptor.
_SIGNS = {
    Trait.CLAIM: _any(
        r"claim|thesis|position\b|stance|opinion|point of view|viewpoint|assertion|contention"
        r"|(?:main|central|controlling|key) (?:idea|point|argument)|focus|takes? a (?:side|stand)"
        r"|topic sentence"
    ),
    Trait.EVIDENCE: _any(
        r"evidence|quot(?:e|at|ing)|cit(?:e|at|ing)|sources?\b|details?\b|examples?\b|facts?\b"
        r"|proofs?\b|support(?:ing|ed)?\b|text(?:ual|[ -]based)|paraphras|research|back(?:s|ed)? up"
        r"|(?:from|use of|references? to) (?:the )?(?:text|article|passage|reading|document)"
    ),
    Trait.REASONING: _any(
        r"reasoning|analy[sz]|explan|explain|elaborat|commentary|warrant|justif|interpret|infer"
        r"|critical think|thinking|logic\b|counter-? ?(?:claim|argu)|rebut|refut|opposing|insight"
        r"|evaluat|synthesi|sophisticat|depth"
    ),
    Trait.ORGANISATION: _any(
        r"organi[sz]|structur|paragraph|introduction|conclu|intro\b|sequenc|order\b|arrange"
        r"|beginning|ending|opening|closing|hook|progression|coheren"
    ),
    Trait.COHESION: _any(
        r"cohesi|transition|link(?:ing|ers?|s)?\b|connect(?:ive|or|ing word)|flow|conjunction"
        r"|discourse marker|signpost|joining word"
    ),
    Trait.VOCABULARY: _any(
        r"vocab|word (?:choice|use|usage|selection)|(?:choice|range|use) of words|diction|lexi"
        r"|phraseolog|collocation|idiom|terminolog|wording|(?:precise|vivid|academic|varied"
        r"|descriptive|domain-specific) (?:words|language|terms)"
    ),
    Trait.SENTENCE_STRUCTURE: _any(
        r"syntax|syntactic|sentence[ -](?:structur|fluen|variet|formation|construct|pattern|length"
        r"|control|craft|type|skill)|(?:varied|complex|compound|simple|choppy|complete) sentence"
        r"|sentences (?:vary|are varied)|run-?ons?\b|fragment|clauses?\b"
    ),
    Trait.GRAMMAR: _any(
        r"gramm(?:ar|er|atical)(?: (?:structure|form)s?)?|usage|tenses?\b|verb|agreement|pronoun"
        r"|preposition|morpholog|plural"
    ),
    Trait.CONVENTIONS: _any(
        r"convention|mechanic|spell|spelt|misspel|punctuat|capital|proof-?read|editing|orthograph"
        r"|spa?g\b|gps\b|cups\b|gum\b|commas?\b|full stop|apostroph|technical accuracy|typos?\b"
    ),
    Trait.TASK_COMPLETION: _any(
        r"task|complet(?:ion|eness)|requirement|prompt|relevance|on[ -]topic|content points"
        r"|(?:all|every|each) (?:the |of the )?(?:parts?|points?|bullet)|bullet points"
        r"|(?:answer|address|restat)\w* the question|follow\w* (?:the )?(?:direction|instruction)"
        r"|fulfil|omissions?\b|target reader"
    ),
}
# Names that could mean several traits. The descriptors choose; the first is for when they do not.
_BROAD: dict[re.Pattern[str], tuple[Trait | None, ...]] = {
    _any(r"sentence|fluency"): (Trait.SENTENCE_STRUCTURE, Trait.COHESION, Trait.GRAMMAR),
    _any(r"language|english|correctness|linguistic"): (Trait.GRAMMAR, *sorted(LANGUAGE_TRAITS)),
    _any(r"accuracy|control"): (Trait.GRAMMAR, *sorted(LANGUAGE_TRAITS), Trait.EVIDENCE),
    _any(r"words?\b|range|expression"): (Trait.VOCABULARY, Trait.SENTENCE_STRUCTURE),
    _any(r"develop|reasons"): (Trait.REASONING, Trait.EVIDENCE),
    _any(r"purpose|answer"): (Trait.CLAIM, Trait.TASK_COMPLETION, Trait.OVERALL),
    _any(r"content|ideas?\b|argument|understanding|comprehension|knowledge|reading|summary"): (
        *(Trait.OVERALL, Trait.CLAIM, Trait.EVIDENCE, Trait.REASONING, Trait.TASK_COMPLETION),
    ),
    _any(r"style|voice|tone|register|audience|communicat"): (
        *(None, Trait.VOCABULARY, Trait.SENTENCE_STRUCTURE),
    ),
}
_WHOLE = re.compile(
    r"(?:(?:overall|holistic|general|global|total|final|essay|writing|written|response|score|grade"
    r"|mark|rating|quality|impression|performance|proficiency|band|level|of|the)\b\W*)+"
)
# No model that reads typed text can judge these.
_UNSEEN = _any(
    r"handwriting|penmanship|neat|legib|effort|participat|timel[iy]|on time|deadline|punctual"
    r"|creativ|original|imagina|presentation|format|mla\b|apa\b|bibliograph|works cited|illustrat"
    r"|visual|drawing|picture|oral|deliver|pronunc|peer|collaborat|teamwork|group work|process\b"
    r"|draft|revision|planning|behavio|attendance|plot\b|character|dialogue|setting"
)
_BROAD_DESCRIPTION = 5  # traits; descriptors that cover as many describe the whole piece


def propose_trait(name: str, descriptors: Iterable[str] = ()) -> Trait | None:
    """The name narrows the choice and the descriptors settle it. None where nothing matches."""
    name = " ".join(name.lower().split())
    described = _mentions(" ".join(" ".join(descriptors).lower().split()))

    def best(traits: Iterable[Trait | None]) -> Trait | None:
        return max(traits, key=lambda trait: len(described.get(trait, ())) if trait else 1)

    if _WHOLE.fullmatch(name):
        return Trait.OVERALL
    named, unseen = _mentions(name), _UNSEEN.search(name)
    if named and not (unseen and unseen.start() < min(min(at) for at in named.values())):
        return best(sorted(named, key=lambda trait: named[trait][0]))
    if unseen:
        return None
    broad = next((traits for sign, traits in _BROAD.items() if sign.search(name)), None)
    if broad:
        first, choice = broad[0], best(broad)
        spread = first is Trait.OVERALL and not _stands_out(choice, described)
        return first if spread else choice
    if len(described) >= _BROAD_DESCRIPTION and not _stands_out(best(described), described):
        return Trait.OVERALL
    choice = best(described) if described else None
    return choice if _stands_out(choice, described) else None


def _mentions(text: str) -> dict[Trait, list[int]]:
    """Where each trait is mentioned. "Sentence structure" is not also "structure"."""
    found = [(m.start(), -m.end(), trait) for trait in _SIGNS for m in _SIGNS[trait].finditer(text)]
    mentions: dict[Trait, list[int]] = {}
    reached = 0
    for start, negative_end, trait in sorted(found):
        if start >= reached:
            mentions.setdefault(trait, []).append(start)
            reached = -negative_end
    return mentions


def _stands_out(trait: Trait | None, mentions: dict[Trait, list[int]]) -> bool:
    count = len(mentions.get(trait, ())) if trait else 0
    return count >= 2 and count >= 0.45 * sum(map(len, mentions.values()))
