"""What tuning adds to a backbone: low-rank updates, both heads and the rear verifier."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from mlcore.errors import ModelUnavailable
from mlcore.locating.network import Reader
from mlcore.locating.verification import RearVerifier

ADAPTER_FILE = "locator.safetensors"
_FORMAT = 1
_DOWN, _UP = ".lora_A.default.weight", ".lora_B.default.weight"  # PEFT's names


@dataclass(frozen=True)
class Adapter:
    backbone: str
    fingerprint: str  # of the backbone's weights
    tensors: dict[str, Tensor]
    verifier: RearVerifier

    @property
    def version(self) -> str:
        digest = hashlib.sha256(repr(self.verifier).encode())
        for name in sorted(self.tensors):
            digest.update(self.tensors[name].numpy().tobytes())
        return digest.hexdigest()[:8]

    def fits(self, reader: Reader) -> bool:
        return self.fingerprint == reader.fingerprint

    @torch.no_grad()
    def merge_into(self, reader: Reader) -> None:
        """Merged updates cost nothing when reading."""
        for name, tensor in self.tensors.items():
            if name.endswith(_DOWN):
                layer = name.removesuffix(_DOWN)
                weight = reader.get_parameter(f"{layer}.weight")
                weight.add_(self.tensors[layer + _UP].float() @ tensor.float())
            elif not name.endswith(_UP):
                reader.get_parameter(name).copy_(tensor)

    def save(self, path: Path) -> None:
        card = {
            "format": _FORMAT,
            "backbone": self.backbone,
            "fingerprint": self.fingerprint,
            "verifier": asdict(self.verifier),
        }
        partial = path.with_suffix(".partial")
        save_file(self.tensors, partial, {"locator": json.dumps(card)})
        partial.chmod(0o644)  # workers may run as another user
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Adapter":
        try:
            with safe_open(path, "pt") as file:
                card = json.loads(file.metadata()["locator"])
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            if card["format"] != _FORMAT:
                raise ValueError("another version of Sourcemark made it")
            verifier = RearVerifier(**card["verifier"])
            return cls(card["backbone"], card["fingerprint"], tensors, verifier)
        except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
            raise ModelUnavailable(
                f"{path} is not a usable locator adapter ({error}). "
                "Restore it, or rebuild it with “sourcemark tune-locator”."
            ) from error
