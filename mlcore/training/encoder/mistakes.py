"""Makes the mistakes that pupils and learners make, in text that lacks them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from mlcore.text.dictionary import english_words
from mlcore.text.encoded import ERRORS
from mlcore.training.encoder.words import Word


def _swaps(groups: str) -> dict[str, list[str]]:
    """Map each word to the others of its group. Commas part the groups."""
    swaps: dict[str, list[str]] = {}
    for group in map(str.split, groups.split(",")):
        for word in group:
            swaps.setdefault(word, []).extend(other for other in group if other != word)
    return swaps


_CONFUSED = _swaps(
    "there their they're, its it's, your you're, to too, then than, were where, were we're, "
    "affect effect, lose loose, accept except, weather whether, know no, know now, new knew, "
    "here hear, write right, by buy, through threw, though thought, passed past, quite quiet, "
    "whose who's, which witch, are our, of off, peace piece, see sea, sight site, break brake, "
    "live life, leave live, advice advise, choose chose, safe save, belief believe, much many, "
    "less fewer, good well, who which, that what, make do, say tell, other another, this these, "
    "that those, them they, me my, him his, and an, form from, want won't, whole hole, "
    "learn teach, bored boring, interested interesting, some any, because cause, as like"
)
_VERBS = _swaps(
    "is are, was were, has have, does do, doesn't don't, am is, is be, are be, been be being, "
    "did do, had have, go goes went going, went gone, see saw seen, take took taken, make made, "
    "get got, give gave given, come came, think thought, know knew known, say said, tell told, "
    "find found, buy bought, eat ate eaten, write wrote written, become became, feel felt, "
    "begin began begun, bring brought, leave left, keep kept, meet met, spend spent, pay paid, "
    "choose chosen, drive drove driven, run ran, grow grew grown, rise rose, fall fell, did done"
)
_NOUNS = _swaps("people peoples person, child children childrens, man men, woman women, life lives")
_PREPOSITIONS = _swaps("in on at, to for, of for, in to, about of, with by, from of, on of, at to")
_DETERMINERS = _swaps("a an, a the")
_SMALL_WORDS = "to of in for on at with is are was it be have will do i they and about"
_DROPPED = dict.fromkeys(["the", "a", "an"], "determiner") | dict.fromkeys(
    _SMALL_WORDS.split(), "missing_word"
)
_EXTRA = "to to of for is are it that be the more about in"
_VERB_FOLLOWS = (
    "i you he she it we they who to can could will would should must may might not don't didn't "
    "doesn't has have had is are was were be been people also"
)
_NOUN_FOLLOWS = (
    "the a an many some these those this each every two three all other my your their our his "
    "her more few several one of different"
)
_BEFORE_VERB, _BEFORE_NOUN = set(_VERB_FOLLOWS.split()), set(_NOUN_FOLLOWS.split())
_SPELT_BY_EAR = (
    "ie>ei ei>ie ph>f ck>k c>s c>k s>c s>z ee>ea ea>ee ea>e ou>o ou>u au>o ai>a y>i i>y "
    "tion>sion sion>tion ent>ant ant>ent ence>ance able>ible ful>full ly>ley er>or or>er "
    "wh>w gh> e> a>e e>a e>i i>e o>a u>o ies>ys ing>in ough>o"
)
_SOUNDS = [pair.split(">") for pair in _SPELT_BY_EAR.split()]
_PARTS = re.compile(r"(\W*)(.*?)(\W*)")

# Each takes a word's letters and the word before, and gives the wrong letters or None.
Change = Callable[[str, str, Random], str | None]


def _misspelt(word: str, before: str, random: Random) -> str | None:
    if len(word) < 4 or not word.isalpha():
        return None
    at = random.randrange(1, len(word) - 1)
    by_sound = [word[0] + word[1:].replace(a, b, 1) for a, b in _SOUNDS if a in word[1:]]
    wrong = random.choice(
        [
            *random.choices(by_sound or [word], k=5),
            re.sub(r"(.)\1", r"\1", word),
            word[:at] + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
        ]
    )
    return None if wrong in english_words() else wrong


def _from(swaps: dict[str, list[str]]) -> Change:
    return lambda word, before, random: random.choice(swaps[word]) if word in swaps else None


def _other_form(word: str, endings: Sequence[str], random: Random) -> str | None:
    """Change, add or remove an ending, so that another English word results."""
    bare = [word.removesuffix(end) + e for end in endings if word.endswith(end) for e in ("", "e")]
    stems = [stem for stem in bare if len(stem) > 2 and stem in english_words()] or [word]
    forms = {stem.removesuffix("e") + end for stem in stems for end in endings if end != "s"}
    forms |= set(stems) | {stem + "s" for stem in stems if "s" in endings}
    known = sorted(form for form in forms - {word} if form in english_words())
    return random.choice(known) if known and len(word) > 3 else None


def _verb(word: str, before: str, random: Random) -> str | None:
    if word in _VERBS:
        return random.choice(_VERBS[word])
    inflects = word.endswith(("ed", "ing")) or _is_verb(word.removesuffix("s"))
    return (
        _other_form(word, ("s", "ed", "ing"), random)
        if before in _BEFORE_VERB and inflects
        else None
    )


def _is_verb(word: str) -> bool:
    return word.removesuffix("e") + "ing" in english_words()


def _noun(word: str, before: str, random: Random) -> str | None:
    if word in _NOUNS:
        return random.choice(_NOUNS[word])
    if word.endswith("ies") and word[:-3] + "y" in english_words():
        return word[:-3] + "y"
    return _other_form(word, ("s",), random) if before in _BEFORE_NOUN else None


def _word_class(word: str, before: str, random: Random) -> str | None:
    for right, wrong in (
        ("ly", ""),
        ("ant", "ance"),
        ("ence", "ent"),
        ("ent", "ence"),
        ("ful", ""),
    ):
        if (
            word.endswith(right)
            and len(word) > 5
            and word[: -len(right)] + wrong in english_words()
        ):
            return word[: -len(right)] + wrong
    return None


def _no_apostrophe(word: str, before: str, random: Random) -> str | None:
    return re.sub("['’]", "", word) if re.search("['’]", word) else None


# With how readily each is made, where it can be.
_CHANGES: dict[str, list[tuple[str, float, Change]]] = {
    "spelling": [("spelling", 2.5, _misspelt), ("confused_word", 0.6, _from(_CONFUSED))],
    "grammar": [
        ("verb_form", 2.0, _verb),
        ("noun_number", 1.2, _noun),
        ("preposition", 1.0, _from(_PREPOSITIONS)),
        ("determiner", 0.4, _from(_DETERMINERS)),
        ("confused_word", 0.6, _from(_CONFUSED)),
        ("other", 2.0, _word_class),
    ],
    "mechanics": [("punctuation", 5.0, _no_apostrophe)],
}


def make_mistakes(words: Sequence[Word], family: str, rate: float, random: Random) -> list[Word]:
    """Spoil about `rate` of the words with mistakes of spelling, grammar or mechanics.

    What is left out is labelled on the word after it, as the learner corpora do.
    """
    spoilt: list[Word] = []
    owed = ""
    for word in words:
        before = spoilt[-1].text if spoilt else "."
        if owed:
            made, owed = [_wrong(word, word.text, owed)], ""
        elif family == "mechanics":
            made, owed = _mechanics(word, before, rate, random)
        elif family == "grammar":
            made, owed = _drop_or_add(word, before, rate, random)
        else:
            made = [word]
        if made == [word] and not owed:
            made = [_changed(word, before.lower(), family, rate, random)]
        spoilt += made
    return spoilt


def _wrong(word: Word, text: str, kind: str) -> Word:
    return replace(word, text=text, error=ERRORS.index(kind))


def _changed(word: Word, before: str, family: str, rate: float, random: Random) -> Word:
    parts = _PARTS.fullmatch(word.text)
    assert parts
    opening, letters, closing = parts.groups()
    for kind, readiness, change in _CHANGES[family]:
        if random.random() < rate * readiness and (
            wrong := change(letters.lower(), before, random)
        ):
            cased = wrong.capitalize() if letters[:1].isupper() else wrong
            return _wrong(word, opening + cased + closing, kind)
    return word


def _drop_or_add(word: Word, before: str, rate: float, random: Random) -> tuple[list[Word], str]:
    kind = _DROPPED.get(word.text)
    if kind and random.random() < rate * (2 if kind == "determiner" else 0.6):
        return [], kind
    if not word.text.islower() or before.lower() in _BEFORE_NOUN - {"of"}:
        return [word], ""
    if before in _PREPOSITIONS and word.text not in _BEFORE_NOUN and random.random() < rate * 1.2:
        return [_wrong(word, random.choice(["the", "the", "a"]), "determiner"), word], ""
    if random.random() < rate * 0.08:
        extra = random.choice(_EXTRA.split())
        return [_wrong(word, extra, "extra_word"), word], ""
    return [word], ""


def _mechanics(word: Word, before: str, rate: float, random: Random) -> tuple[list[Word], str]:
    text, chance = word.text, random.random() / rate
    if text.endswith(",") and len(text) > 1 and chance < 4:
        return [replace(word, text=text[:-1])], "missing_punctuation"
    if text.istitle() and chance < (6 if text == "I" else 2):
        return [_wrong(word, text.lower(), "capitals")], ""
    if text.islower() and text.isalpha() and len(text) > 3 and chance < 0.3:
        wrong = (text.capitalize(), "capitals") if chance < 0.15 else (text + ",", "punctuation")
        return [_wrong(word, *wrong)], ""
    return [word], ""


def run_on(words: Sequence[Word], rate: float, random: Random) -> list[Word]:
    """Join about `rate` of the sentences to the next, with a comma or with nothing."""
    joined = list(words)
    for at, (word, after) in enumerate(pairwise(words)):
        inside = word.paragraph == after.paragraph and word.sentence != after.sentence
        if inside and word.text.endswith(".") and len(word.text) > 1 and random.random() < rate:
            text = after.text if after.text.partition("'")[0] == "I" else after.text.lower()
            if random.random() < 0.4:
                joined[at] = _wrong(joined[at], word.text[:-1] + ",", "punctuation")
                joined[at + 1] = replace(after, text=text)
            else:
                joined[at] = replace(joined[at], text=word.text[:-1])
                joined[at + 1] = _wrong(after, text, "missing_punctuation")
    return joined
