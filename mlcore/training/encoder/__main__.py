"""Trains the encoder's heads and the scoring network, in three stages.

`read` runs the pretrained encoder over the corpora, which is most of the work. `prepare` trains
the heads for errors and meaning. `train` makes WORK/all from every prompt, and WORK/0 to WORK/4,
each without some prompts.
"""

import argparse
from pathlib import Path

from safetensors.torch import load_file, save_file
from torch import Tensor, frombuffer, uint8

from mlcore.hub import ModelSettings
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.training.encoder.fitting import EPOCHS, Fold
from mlcore.training.encoder.held_out import save_held_out
from mlcore.training.encoder.piece_heads import MEANING_TEACHER
from mlcore.training.encoder.preparing import PIECE_HEADS, load_prepared, prepare
from mlcore.training.encoder.reading import read_corpora
from mlcore.training.prompts import FOLDS

_FOLDERS = ["all", *map(str, range(FOLDS))]


def _halved(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name: value.half().contiguous() for name, value in weights.items()}


def train(work: Path, encoder: str, folders: list[str], epochs: int) -> None:
    prepared, piece_heads = load_prepared(work), load_file(work / PIECE_HEADS)
    fingerprint = frombuffer(bytearray.fromhex(Checkpoint(encoder).fingerprint), dtype=uint8)
    for name in folders:
        fold = Fold(prepared, None if name == "all" else int(name))
        fold.fit(epochs)
        out, model = work / name, fold.model
        out.mkdir(exist_ok=True)
        heads = _halved(piece_heads | model.heads.state_dict(prefix="sentences."))
        save_file(heads | {"fingerprint": fingerprint}, out / "encoder.safetensors")
        network = {k: v for k, v in model.state_dict().items() if not k.startswith("heads.")}
        save_file(_halved(network), out / "network.safetensors")
        if name != "all":
            save_held_out(out / "held-out.npz", fold.held_out())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=["read", "prepare", "train"])
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--work", type=Path, required=True, help="a folder for what is made")
    parser.add_argument("--teacher", default=MEANING_TEACHER, help="a sentence encoder")
    parser.add_argument("--only", nargs="+", choices=_FOLDERS, default=_FOLDERS)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    options = parser.parse_args()
    encoder = ModelSettings.from_environment().encoder
    options.work.mkdir(parents=True, exist_ok=True)
    if options.stage == "read":
        read_corpora(options.data, options.work, encoder)
    elif options.stage == "prepare":
        prepare(options.data, options.work, encoder, options.teacher)
    else:
        train(options.work, encoder, options.only, options.epochs)


if __name__ == "__main__":
    main()
