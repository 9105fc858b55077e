"""Each step's version: a hash of its code, its weights and the versions of the steps it reads."""

import ast
from functools import cache
from hashlib import sha256
from pathlib import Path

from mlcore.hub import ModelSettings
from mlcore.pipeline.steps import STEPS
from mlcore.runtime.weights import read_content

_ROOT = Path(__file__).parents[2]
# Every step imports these, and a field added for one step says nothing of the others.
_DEFINITIONS = {f"mlcore.{name}" for name in ("analysis", "errors", "findings", "hub", "task")}


def step_versions(settings: ModelSettings) -> dict[str, str]:
    """Return the version of each step, without loading a model.

    Raises ModelUnavailable if a weights file cannot be read.
    """
    versions: dict[str, str] = {}
    for step in STEPS:
        parts = [
            *(_source(module).encode() for module in modules_of(step.function.partition(":")[0])),
            *(read_content(settings.weights_file(name)) for name in step.weights),
            *(getattr(settings, name).encode() for name in step.pretrained),
            *(versions[name].encode() for name in step.reads),
        ]
        versions[step.name] = sha256(b"\0".join(parts)).hexdigest()[:12]
    return versions


def modules_of(module: str) -> list[str]:
    """Return a module and those of `mlcore` that it imports, directly or not."""
    found, waiting = set(), {module}
    while waiting:
        found |= waiting
        waiting = {other for one in waiting for other in _imports(one)} - found - _DEFINITIONS
    return sorted(found)


@cache
def _imports(module: str) -> frozenset[str]:
    names = set()
    for node in ast.walk(ast.parse(_source(module))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("mlcore"):
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                names.add(name if _file(name).is_file() else str(node.module))
    return frozenset(names)


def _source(module: str) -> str:
    return _file(module).read_text(encoding="utf-8")


def _file(module: str) -> Path:
    path = _ROOT.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
