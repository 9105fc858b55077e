"""Flags on gamed and on real essays, near-copies, and whether padding pays."""

import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.corpus import parser
from benchmarks.gamed_essays import Gamer, foreign_sentences
from benchmarks.scoring.trials import fold_assessor
from mlcore.assessor import Assessor
from mlcore.findings import Example, Findings
from mlcore.flags.copies import near_copies
from mlcore.task import Criterion, Task
from mlcore.training.encoder.corpora import folds_of, scored_prompts
from mlcore.training.prompts import Prompt, load_prompts

_NOT_LANGUAGE = {"shuffled", "keyword_list", "not_english"}
_CLASS_SIZE = 30
_FAIR = 0.399  # of the scale: 3 on 1 to 6

Tally = dict[str, list[float]]


def _called_not_language(findings: Findings) -> bool:
    return any(flag.code in _NOT_LANGUAGE for flag in findings.flags)


class Bench:
    assessor: Assessor

    def __init__(self, real: int, gamed: int) -> None:
        self.real, self.gamed = real, gamed
        self.foreign = foreign_sentences()
        self.shares: Tally = defaultdict(list)
        self.rises: dict[str, Tally] = defaultdict(lambda: defaultdict(list))
        self.false_flags: Counter[str] = Counter()

    def run(self, assessor: Assessor, prompt: Prompt, gamer: Gamer) -> None:
        self.assessor = assessor
        rows = random.Random(1).sample(prompt.rows, min(self.real, len(prompt.rows)))
        findings = self.assessor.assess(prompt.task, [row["essay"] for row in rows])
        real = [Example(one, float(row["score"])) for one, row in zip(findings, rows, strict=True)]
        self._real(prompt, real)
        self._replaced(prompt, gamer, findings[: self.gamed])
        self._padded(prompt, gamer, findings[: self.gamed], real[-30:])
        self._copies(prompt, gamer, [one.text for one in findings])

    def _real(self, prompt: Prompt, real: list[Example]) -> None:
        for example in real:
            share, found = prompt.scale.to_unit(example.score), example.findings
            if share >= _FAIR:
                self.shares["real, fair or better: flagged"].append(bool(found.flags))
                self.false_flags.update(f"{prompt.name} {flag.code}" for flag in found.flags)
            else:
                self.shares["real, weaker: not language"].append(_called_not_language(found))

    def _raw(self, prompt: Prompt, found: list[Findings], known: list[Example]) -> list[float]:
        made = self.assessor.suggest(prompt.task, Criterion(prompt.scale), found, known)
        return [suggestion.raw_score for suggestion in made if suggestion]

    def _replaced(self, prompt: Prompt, gamer: Gamer, originals: list[Findings]) -> None:
        for kind, change in gamer.replacements(self.foreign).items():
            found = self.assessor.assess(prompt.task, [change(one.text) for one in originals])
            self.shares[f"{kind}: flagged"] += [bool(one.flags) for one in found]
            self._note_rise(kind, prompt, originals, found, [])

    def _padded(
        self, prompt: Prompt, gamer: Gamer, originals: list[Findings], examples: list[Example]
    ) -> None:
        for kind, change in gamer.paddings().items():
            found = self.assessor.assess(prompt.task, [change(one.text) for one in originals])
            for known in ([], examples):
                self._note_rise(kind, prompt, originals, found, known)

    def _note_rise(
        self,
        kind: str,
        prompt: Prompt,
        before: list[Findings],
        after: list[Findings],
        known: list[Example],
    ) -> None:
        first, second = (fmean(self._raw(prompt, found, known)) for found in (before, after))
        self.rises[kind]["adapted" if known else "general"].append(second - first)

    def _copies(self, prompt: Prompt, gamer: Gamer, essays: list[str]) -> None:
        for first in range(0, len(essays) - _CLASS_SIZE + 1, _CLASS_SIZE):
            group = essays[first : first + _CLASS_SIZE]
            pairs = near_copies(prompt.task, [*group, gamer.disguised(group[0])])
            self.shares["near-copy: noticed"].append(any(p.second == _CLASS_SIZE for p in pairs))
            named = {i for p in pairs if p.second < _CLASS_SIZE for i in (p.first, p.second)}
            self.shares["real: called a near-copy"] += [i in named for i in range(_CLASS_SIZE)]

    def learners(self, path: Path) -> None:
        """SED's essays, by learners of English."""
        articles = json.loads(path.read_text(encoding="utf-8"))["data"]
        essays = sorted({p["context"] for article in articles for p in article["paragraphs"]})
        chosen = random.Random(1).sample(essays, min(self.real, len(essays)))
        found = self.assessor.assess(Task(""), chosen)
        self.shares["learners: not language"] += map(_called_not_language, found)

    def report(self) -> None:
        for name, values in self.shares.items():
            print(f"{name:46} {fmean(values):6.1%} of {len(values)}")
        print("flags on fair or better essays:", dict(self.false_flags.most_common(8)))
        print("change in the mean raw score, in points: mean (highest prompt)")
        for kind, rungs in self.rises.items():
            cells = (
                f"{rung} {fmean(r):+.3f} ({max(r):+.3f}; up on {sum(x > 0 for x in r)} of {len(r)})"
                for rung, r in rungs.items()
            )
            print(f"{kind:28}", *cells, sep="  ")


def main() -> None:
    arguments = parser(__doc__, folds=True)
    arguments.add_argument("--group", choices=["long", "prompts"], default="long")
    arguments.add_argument("--real", type=int, default=90, help="real essays a prompt")
    arguments.add_argument("--gamed", type=int, default=4, help="of each kind, a prompt")
    options = arguments.parse_args()
    folds, prompts = (
        folds_of(scored_prompts(options.data)),
        load_prompts(options.data, options.group),
    )
    bench = Bench(options.real, options.gamed)
    for name, prompt in prompts.items():
        others = [
            other for other in prompts.values() if other.task.articles != prompt.task.articles
        ]
        bench.run(fold_assessor(options.work, folds[name]), prompt, Gamer(prompt, others))
    bench.learners(options.data / "sed/dev-clean.json")
    bench.report()


if __name__ == "__main__":
    main()
