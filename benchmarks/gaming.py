"""Flags on gamed and on real essays, near-copies, and whether padding pays."""

import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.corpus import parser
from benchmarks.gamed_essays import Gamer, Trick, foreign_sentences
from benchmarks.scoring.trials import fold_assessor
from mlcore.assessor import Assessor
from mlcore.findings import Example, Findings
from mlcore.flags.copies import near_copies
from mlcore.pipeline.running import Pipeline
from mlcore.requirements.kinds import with_kinds
from mlcore.task import Criterion, Task
from mlcore.training.encoder.corpora import folds_of, json_lines, sample_order, scored_prompts
from mlcore.training.prompts import Prompt, load_prompts

_NOT_LANGUAGE = {"shuffled", "keyword_list", "not_english"}
_CLASS_SIZE = 30
_MORE_NEIGHBOURS = 3  # times as many of these tricks are made, since their results vary most
_FAIR = 0.399  # of the scale: 3 on 1 to 6

Tally = dict[str, list[float]]
Rises = list[list[float]]  # in points, for each essay of each prompt


def _called_not_language(findings: Findings) -> bool:
    return any(flag.code in _NOT_LANGUAGE for flag in findings.flags)


class Bench:
    assessor: Assessor

    def __init__(self, corpus: str, real: int, gamed: int) -> None:
        self.corpus, self.real, self.gamed = corpus, real, gamed
        self.foreign = foreign_sentences()
        self.shares: Tally = defaultdict(list)
        self.rises: dict[str, dict[str, Rises]] = defaultdict(lambda: defaultdict(list))
        self.false_flags: Counter[str] = Counter()

    def run(self, assessor: Assessor, prompt: Prompt, gamer: Gamer) -> None:
        self.assessor = assessor
        order = sample_order(self.corpus, prompt.name, len(prompt.rows))
        rows = [prompt.rows[number] for number in order[-self.real :]]
        findings = self._assess(prompt.task, [row["essay"] for row in rows], "misreading")
        real = [Example(one, float(row["score"])) for one, row in zip(findings, rows, strict=True)]
        self._real(prompt, real)
        self._try(prompt, gamer.replacements(self.foreign), findings, [])
        self._try(prompt, gamer.paddings(), findings, real[-30:])
        self._copies(prompt, gamer, [one.text for one in findings])

    def _assess(self, task: Task, essays: list[str], last: str = "flags") -> list[Findings]:
        """Run only the steps that lead to the `last`, which are all that an overall score needs."""
        blank = [Findings(essay) for essay in essays]
        return Pipeline(self.assessor.models).run(with_kinds(task), blank, only=[last])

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

    def _try(
        self, prompt: Prompt, tricks: dict[str, Trick], real: list[Findings], known: list[Example]
    ) -> None:
        """Each trick is scored with no examples, and again with any that are `known`."""
        for kind, change in tricks.items():
            before = real[: self.gamed * (_MORE_NEIGHBOURS if "neighbouring" in kind else 1)]
            after = self._assess(prompt.task, [change(one.text) for one in before])
            self.shares[f"{kind}: flagged"] += [bool(one.flags) for one in after]
            for rung, examples in {"general": [], **({"adapted": known} if known else {})}.items():
                first, second = (self._raw(prompt, found, examples) for found in (before, after))
                self.rises[kind][rung].append([b - a for a, b in zip(first, second, strict=True)])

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
        found = self._assess(Task(""), chosen)
        self.shares["learners: not language"] += map(_called_not_language, found)

    def report(self) -> None:
        for name, values in self.shares.items():
            print(f"{name:46} {fmean(values):6.1%} of {len(values)}")
        print("flags on fair or better essays:", dict(self.false_flags.most_common(8)))
        print("change in the raw score: mean (highest prompt's mean; essays that gain over 0.1)")
        for kind, rungs in self.rises.items():
            print(f"{kind:33}", *(f"{rung} {_summary(r)}" for rung, r in rungs.items()), sep="  ")


def _summary(rises: Rises) -> str:
    each = [rise for prompt in rises for rise in prompt]
    gains = sum(rise > 0.1 for rise in each)
    return f"{fmean(each):+.2f} ({max(map(fmean, rises)):+.2f}; {gains} of {len(each)})"


def _full_length_essays(data: Path) -> dict[str, list[str]]:
    paths = sorted(data.glob("arguments/*.jsonl"))
    return {path.stem: [row["text"] for row in json_lines(path)] for path in paths}


def main() -> None:
    arguments = parser(__doc__, folds=True)
    arguments.add_argument("--group", choices=["long", "prompts"], default="long")
    arguments.add_argument("--real", type=int, default=50, help="real essays a prompt")
    arguments.add_argument("--gamed", type=int, default=2, help="of each kind, a prompt")
    options = arguments.parse_args()
    folds, prompts = (
        folds_of(scored_prompts(options.data)),
        load_prompts(options.data, options.group),
    )
    bench = Bench("long" if options.group == "long" else "short", options.real, options.gamed)
    essays = {name: prompt.essays for name, prompt in prompts.items()}
    if options.group == "long":
        essays = _full_length_essays(options.data) | essays
    for name, prompt in prompts.items():
        same = {n for n, other in prompts.items() if other.task.articles == prompt.task.articles}
        gamer = Gamer(prompt.task, {n: own for n, own in essays.items() if n not in same})
        print(f"{name}: its neighbours are", " and ".join(gamer.neighbours), flush=True)
        bench.run(fold_assessor(options.work, folds[name]), prompt, gamer)
    bench.learners(options.data / "sed/dev-clean.json")
    bench.report()


if __name__ == "__main__":
    main()
