"""Builds `words.tsv.gz`, the dictionary behind the language marks.

    python -m mlcore.training.word_list /usr/share/dict/scowl mlcore/weights/words.tsv.gz

The folder is SCOWL's, as Debian's `scowl` package installs it.
"""

import gzip
import re
import sys
from collections import Counter
from pathlib import Path

from spellchecker import SpellChecker

from mlcore.text.dictionary import FOREIGN

_LISTS = re.compile(
    r"(?:english|american|british|british_z|canadian|australian|(?:british_)?variant_1)-"
)
_LARGEST_SIZE = 70  # SCOWL's larger lists hold words that are more often slips than meant
_OTHER_LANGUAGES = ("es", "fr", "de", "pt", "it", "nl")
_WORDS_OF_EACH = 8_000


def english(folder: Path) -> dict[str, int]:
    """Each word with the smallest of SCOWL's sizes that has it. Possessives are left out."""
    sizes: dict[str, int] = {}
    for path in folder.iterdir():
        if _LISTS.match(path.name) and (size := int(path.suffix[1:])) <= _LARGEST_SIZE:
            for word in path.read_text(encoding="utf-8").split():
                if not word.endswith("'s"):
                    sizes[word] = min(size, sizes.get(word, size))
    return sizes


def _counts(language: str) -> Counter[str]:
    return Counter(SpellChecker(language=language).word_frequency.dictionary)


def main(folder: Path, output: Path) -> None:
    counts = _counts("en")
    rows = [(word, size, counts[word.lower()]) for word, size in english(folder).items()]
    foreign = {
        word
        for language in _OTHER_LANGUAGES
        for word, _ in _counts(language).most_common(_WORDS_OF_EACH)
    }
    rows += [(word, FOREIGN, 0) for word in foreign if word.isalpha()]
    # A count's length in bits is all that ranking needs, and it compresses well.
    lines = (f"{word}\t{size}\t{count.bit_length()}\n" for word, size, count in sorted(rows))
    output.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
