"""Flags on gamed and on real essays, near-copies, and whether padding pays."""

import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.corpus import Prompt, sharing_article
from benchmarks.gamed_essays import Gamer, foreign_sentences
from benchmarks.remembering import RememberingEncoder, parser
from benchmarks.scoring_weights import Builder
from mlcore.assessor import Assessor
from mlcore.findings import Example, Findings
from mlcore.flags.copies import near_copies
from mlcore.task import Criterion, Task

_NOT_LANGUAGE = {"shuffled", "keyword_list", "not_english"}
_CLASS_SIZE = 30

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
            if share >= 0.5:
                self.shares["real, upper half: flagged"].append(bool(found.flags))
                self.false_flags.update(f"{prompt.name} {flag.code}" for flag in found.flags)
            else:
                self.shares["real, lower half: not language"].append(_called_not_language(found))

    def _raw(self, prompt: Prompt, found: list[Findings], known: list[Example]) -> list[float]:
        made = self.assessor.suggest(prompt.task, Criterion(prompt.scale), found, known)
        return [suggestion.raw_score for suggestion in made if suggestion]

    def _replaced(self, prompt: Prompt, gamer: Gamer, originals: list[Findings]) -> None:
        for kind, change in gamer.replacements(self.foreign).items():
            found = self.assessor.assess(prompt.task, [change(one.text) for one in originals])
            self.shares[f"{kind}: flagged"] += [bool(one.flags) for one in found]
            self.shares[f"{kind}: flagged or lowest"] += [
                bool(one.flags) or prompt.scale.snap(raw) == prompt.scale.minimum
                for one, raw in zip(found, self._raw(prompt, found, []), strict=True)
            ]

    def _padded(
        self, prompt: Prompt, gamer: Gamer, originals: list[Findings], examples: list[Example]
    ) -> None:
        for kind, change in gamer.paddings().items():
            found = self.assessor.assess(prompt.task, [change(one.text) for one in originals])
            for rung, known in {"general": [], "adapted": examples}.items():
                before, after = (fmean(self._raw(prompt, f, known)) for f in (originals, found))
                rise = prompt.scale.to_unit(after) - prompt.scale.to_unit(before)
                self.rises[kind][rung].append(rise)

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
        print("flags on the upper half:", dict(self.false_flags.most_common(8)))
        print("change in the mean raw score as a share of the scale: mean (highest prompt)")
        for kind, rungs in self.rises.items():
            cells = (
                f"{rung} {fmean(r):+.3f} ({max(r):+.3f}; up on {sum(x > 0 for x in r)} of {len(r)})"
                for rung, r in rungs.items()
            )
            print(f"{kind:28}", *cells, sep="  ")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--real", type=int, default=300, help="real essays a prompt")
    arguments.add_argument("--gamed", type=int, default=20, help="of each kind, a prompt")
    arguments.add_argument("--weights", type=Path, help="a folder to keep and reuse weights in")
    options = arguments.parse_args()
    builder = Builder(options.data, RememberingEncoder(options.cache))
    prompts, bench = builder.prompts, Bench(options.real, options.gamed)
    with TemporaryDirectory() as scratch:
        for name, prompt in prompts.items():
            assessor = builder.stranger_to(name, options.weights or Path(scratch))
            others = [p for p in prompts.values() if p.name not in sharing_article(prompts, name)]
            bench.run(assessor, prompt, Gamer(prompt, others))
        bench.learners(options.data / "sed/dev-clean.json")
    bench.report()


if __name__ == "__main__":
    main()
