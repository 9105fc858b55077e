"""The pretrained models that this installation needs, and carrying them to an offline one."""

import shutil
from pathlib import Path

from accounts.errors import Refused
from mlcore.hub import ModelSettings, fetch_model, find_model


def model_names() -> tuple[str, ...]:
    settings = ModelSettings.from_environment()
    return tuple(dict.fromkeys([settings.encoder, settings.reader, settings.entailment]))


def models_on_disk() -> dict[str, bool]:
    return {name: find_model(name) is not None for name in model_names()}


def copy_out(name: str, folder: Path) -> Path:
    snapshot = fetch_model(name)
    if Path(name).is_dir():
        raise Refused(f"The model {name} is a folder of your own. Copy it as it is.")
    return _copy(snapshot, folder / _cached_as(name))


def copy_in(name: str, folder: Path) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    model = folder / _cached_as(name)
    if not (model / "refs" / "main").is_file():
        raise Refused(f"{folder} has no whole copy of {name}. Make one with fetch-models --to.")
    revision = (model / "refs" / "main").read_text(encoding="ascii").strip()
    return _copy(model / "snapshots" / revision, Path(HF_HUB_CACHE) / model.name)


def _cached_as(name: str) -> str:
    return "--".join(["models", *name.split("/")])


def _copy(snapshot: Path, model: Path) -> Path:
    """Copies a model in the Hugging Face cache's layout, without links, which USB sticks lack."""
    target = model / "snapshots" / snapshot.name
    try:
        shutil.copytree(snapshot, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
        (model / "refs").mkdir(exist_ok=True)
        # Last, because it is what makes the copy count.
        (model / "refs" / "main").write_text(snapshot.name, encoding="ascii")
    except OSError as error:
        cause = error.strerror or "check the free space and the permissions"
        raise Refused(f"The model could not be copied to {model}: {cause}.") from error
    return target
