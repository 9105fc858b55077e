"""Reads essays: evidence, task requirements, flags and suggested scores. No Django."""

import os

# PyTorch's oneDNN compiles code for each length of text, and would keep hundreds of MB of it.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
# Both are read when their library is imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
