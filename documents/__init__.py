"""Bytes in, a student hint and clean text out. Knows nothing of Django or of the models."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it when it is imported
