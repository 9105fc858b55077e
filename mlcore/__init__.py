"""Reads essays: evidence, task requirements, flags and suggested scores. No Django."""

import os

# PyTorch's oneDNN compiles code for each length of text, and would keep hundreds of MB of it.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
