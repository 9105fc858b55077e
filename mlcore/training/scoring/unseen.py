"""Each scored essay's features, from the fold's model that never saw its prompt."""

import pickle
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mlcore.findings import Findings
from mlcore.hub import ModelSettings
from mlcore.scoring.general import Scores
from mlcore.scoring.profile import NetworkOutput, Profile, SentenceRows, features_of
from mlcore.scoring.step import Network
from mlcore.task import Writing
from mlcore.text import Doc
from mlcore.text.encoded import Encoded, unit
from mlcore.training.encoder.corpora import folds_of, scored_prompts
from mlcore.training.encoder.examples import compare_wording, counted_by_wording
from mlcore.training.encoder.held_out import Row, load_held_out
from mlcore.training.prompts import FOLDS, Prompt
from mlcore.writing import writing_of


@dataclass(frozen=True)
class Unseen:
    """A prompt with those of its essays that were read, and findings that hold only features."""

    prompt: Prompt
    fold: int
    findings: list[Findings]

    @property
    def profiles(self) -> list[Profile]:
        return [Profile(one) for one in self.findings]

    @property
    def shares(self) -> Scores:
        return np.array([self.prompt.scale.to_unit(score) for score in self.prompt.column()])


def held_out_rows(work: Path) -> list[Row]:
    return [row for fold in range(FOLDS) for row in load_held_out(work / f"{fold}/held-out.npz")]


def load_unseen(data: Path, work: Path) -> dict[str, Unseen]:
    """Measuring takes minutes, so the result is kept in `work`."""
    kept = work / "unseen.pickle"
    if not kept.exists():
        prompts = scored_prompts(data)
        rows = {(r["prompt"], r["id"]): r for r in held_out_rows(work) if not r["alteration"]}
        unseen = {}
        for name, fold in folds_of(prompts).items():
            prompt, network = prompts[name], Network(ModelSettings(weights=work / str(fold)))
            prompt = replace(prompt, rows=[one for one in prompt.rows if (name, one["id"]) in rows])
            found = [
                _findings(prompt, e["essay"], rows[name, e["id"]], network) for e in prompt.rows
            ]
            unseen[name] = Unseen(prompt, fold, found)
        kept.write_bytes(pickle.dumps(unseen))
    loaded: dict[str, Unseen] = pickle.loads(kept.read_bytes())
    return loaded


def _findings(prompt: Prompt, text: str, row: Row, network: Network) -> Findings:
    essay = compare_wording(Doc(text), prompt.task)
    counted, output = counted_by_wording(essay), NetworkOutput.of_nothing()
    rows = SentenceRows.of(Encoded.blank(len(counted), 0), counted)
    if counted.any():
        if len(counted) != len(row["counted"]):
            raise SystemExit("Essays are no longer cut into the same sentences. Train again.")
        counted = row["counted"]
        rows = SentenceRows(
            row["qualities"].astype(np.float32),
            row["elements"][counted] / 255,
            row["faults"].astype(np.float32),
        )
        output = network.judge(
            row["aware"],
            unit(row["meaning"].astype(np.float32)),
            float(1 / (1 + np.exp(-row["relevance"][0]))),
            writing_of(prompt.task) is Writing.ESSAY,
        )
    return Findings(text, features=features_of(essay, counted, rows, output))
