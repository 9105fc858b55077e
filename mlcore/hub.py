"""Which models to use, and how a model's name becomes a folder on this machine."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from safetensors import SafetensorError, safe_open

from mlcore.errors import ModelUnavailable

SHIPPED_WEIGHTS = Path(__file__).parent / "weights"
ADAPTER_FILE = "locator.safetensors"
SMALL_DEBERTA = "cross-encoder/nli-deberta-v3-xsmall"
# Our weights fit these exact files, so a later upload under the same name is never used.
_REVISIONS = {
    SMALL_DEBERTA: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "cross-encoder/nli-deberta-v3-base": "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_FILES = ["*.json", "*.txt", "*.model", "model.safetensors"]
_WEIGHTS = ["model.safetensors", "pytorch_model.bin"]


@dataclass(frozen=True)
class ModelSettings:
    reader: str = "cross-encoder/nli-deberta-v3-base"
    encoder: str = SMALL_DEBERTA
    weights: Path = SHIPPED_WEIGHTS
    device: str = "cpu"

    @classmethod
    def from_environment(cls, environ: Mapping[str, str] = os.environ) -> "ModelSettings":
        weights = Path(environ.get("SOURCEMARK_WEIGHTS_DIR") or cls.weights)
        return cls(
            reader=environ.get("SOURCEMARK_READER") or _tuned_reader(weights) or cls.reader,
            encoder=environ.get("SOURCEMARK_ENCODER") or cls.encoder,
            weights=weights,
            device=environ.get("SOURCEMARK_DEVICE") or cls.device,
        )

    @property
    def entailment(self) -> str:
        return SMALL_DEBERTA

    def weights_file(self, name: str) -> Path:
        """A folder of weights need only hold the files that it replaces."""
        if not self.weights.is_dir():
            raise ModelUnavailable(f"The weights folder {self.weights} does not exist.")
        for folder in (self.weights, SHIPPED_WEIGHTS):
            if (folder / name).is_file():
                return folder / name
        raise ModelUnavailable(f"The weights file {name} is not in {self.weights}.")

    def torch_device(self) -> str:
        if self.device == "cpu":
            return self.device
        import torch

        if self.device == "auto":
            return "cuda" if torch.cuda.is_available() else "cpu"
        try:
            torch.device(self.device)
        except RuntimeError:
            message = f"SOURCEMARK_DEVICE must be cpu, cuda or auto, not “{self.device}”."
            raise ModelUnavailable(message) from None
        if self.device.startswith("cuda") and not torch.cuda.is_available():
            raise ModelUnavailable(f"The device is set to {self.device}, but no GPU was found.")
        return self.device


def _tuned_reader(weights: Path) -> str | None:
    """The reader that the folder's adapter was tuned on. Loading it reports any damage."""
    try:
        with safe_open(weights / ADAPTER_FILE, "np") as file:
            return str(json.loads(file.metadata()["locator"])["backbone"])
    except (OSError, SafetensorError, KeyError, TypeError, ValueError):
        return None


def find_model(name: str) -> Path | None:
    """The model's folder if all of it is on this machine. Never uses the network."""
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_dir():
        return Path(name) if (Path(name) / "config.json").is_file() else None
    try:
        cached = [
            try_to_load_from_cache(name, file, revision=_REVISIONS.get(name)) for file in _WEIGHTS
        ]
    except ValueError:  # not a hub name, so a folder that is not there
        return None
    weights = next((path for path in cached if isinstance(path, str)), None)
    if weights is None:
        return None
    folder = Path(weights).parent
    has_tokenizer = any(
        (folder / f).exists() for f in ("tokenizer.json", "vocab.json", "vocab.txt")
    )
    return folder if has_tokenizer and (folder / "config.json").exists() else None


def fetch_model(name: str) -> Path:
    """The model's folder, downloaded first if need be, with progress on standard error."""
    from huggingface_hub import snapshot_download

    if folder := find_model(name):
        return folder
    if Path(name).is_absolute() or Path(name).is_dir():
        raise ModelUnavailable(f"There is no model in the folder {name}.")
    download = partial(snapshot_download, name, revision=_REVISIONS.get(name))
    try:
        folder = Path(download(allow_patterns=_FILES))
        if not (folder / "model.safetensors").exists():  # older checkpoints, such as ELECTRA's
            download(allow_patterns=["pytorch_model.bin"])
    except Exception as error:  # the hub client's network, disk and naming errors share no base
        raise ModelUnavailable(
            f"The model {name} could not be downloaded ({type(error).__name__}). "
            "Check the internet connection and free disk space."
        ) from error
    if not any(folder.glob("*.safetensors")) and not any(folder.glob("*.bin")):
        raise ModelUnavailable(f"The model {name} was only partly downloaded.")
    return folder
