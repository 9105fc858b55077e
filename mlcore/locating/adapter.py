"""What tuning adds to a pretrained encoder: low-rank updates, both heads and the rear verifier."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from mlcore.errors import ModelUnavailable
from mlcore.locating.verification import RearVerifier
from mlcore.runtime.weights import Arrays

FORMAT = 2


@dataclass(frozen=True)
class Adapter:
    backbone: str
    fingerprint: str  # of the backbone's weights
    tensors: Arrays  # by their names in `training.reader.network.Network`
    verifier: RearVerifier
    format: int = FORMAT  # format 1 was tuned on the bare question, so is not shown the task

    @property
    def version(self) -> str:
        digest = hashlib.sha256(repr(self.verifier).encode())
        for name in sorted(self.tensors):
            digest.update(self.tensors[name].tobytes())
        return digest.hexdigest()[:8]

    def save(self, path: Path) -> None:
        card = {
            "format": self.format,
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
            with safe_open(path, "np") as file:
                card = json.loads(file.metadata()["locator"])
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            if card["format"] not in (1, FORMAT):
                raise ValueError("a later version of Sourcemark made it")
            verifier = RearVerifier(**card["verifier"])
            return cls(card["backbone"], card["fingerprint"], tensors, verifier, card["format"])
        except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
            raise ModelUnavailable(
                f"{path} is not a usable locator adapter ({error}). "
                "Restore it, or rebuild it with “sourcemark tune-locator”."
            ) from error
