"""Builds a graph for ONNX Runtime out of expressions, with its linear layers in eight bits."""

import os
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from scipy.linalg import hadamard

from mlcore.runtime.checkpoint import Floats

Value = str  # the name of an input, a constant or an operator's output

_VERSIONS = {"": 21, "com.microsoft": 1}
_MICROSOFT_OPERATORS = {"DynamicQuantizeMatMul", "FusedMatMul"}
# AVX2 adds pairs of products in 16 bits, which weights of the full range would overflow.
_LARGEST_WEIGHT = 63
_BLOCK = 32
_ROTATION = (hadamard(_BLOCK) / _BLOCK**0.5).astype(np.float32)


class Graph:
    def __init__(self, *, int8: bool) -> None:
        self._int8 = int8
        self._names = (f"v{number}" for number in count())
        versions = [onnx.helper.make_opsetid(*domain) for domain in _VERSIONS.items()]
        self._model = onnx.ModelProto(opset_import=versions, ir_version=10)
        self._graph = self._model.graph
        self._scaled: dict[Value, tuple[Value, Value]] = {}

    def input(self, name: str, dtype: type[np.generic]) -> Value:
        kind = onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(onnx.helper.make_tensor_value_info(name, kind, None))
        return name

    def op(self, kind: str, *inputs: Value | NDArray[Any] | list[int], **attributes: Any) -> Value:
        """Add an ONNX operator. Arrays and lists among its inputs become constants."""
        names = [one if isinstance(one, Value) else self._constant(one) for one in inputs]
        domain, output = "com.microsoft" * (kind in _MICROSOFT_OPERATORS), next(self._names)
        node = onnx.helper.make_node(kind, names, [output], domain=domain, **attributes)
        self._graph.node.append(node)
        return output

    def linear(self, rows: Value, weight: Floats, bias: Floats) -> Value:
        """Return `rows @ weight.T + bias`.

        A few huge activations would leave no precision for the rest. So both sides are rotated,
        which spreads those out and cancels in the product, and each row is scaled by itself.
        """
        op = self.op
        if not self._int8 or weight.shape[1] % _BLOCK:
            return op("Add", op("MatMul", rows, weight.T), bias)
        weight = (weight.reshape(-1, _BLOCK) @ _ROTATION).reshape(weight.shape)
        scale = np.abs(weight).max(1).clip(1e-12) / _LARGEST_WEIGHT
        whole = np.rint(weight.T / scale).astype(np.int8)
        if rows not in self._scaled:  # query, key and value read the same rows
            rotated = op("MatMul", op("Reshape", rows, [-1, _BLOCK]), _ROTATION)
            rotated = op("Reshape", rotated, [-1, weight.shape[1]])
            size = op("ReduceMax", op("Abs", rotated), [-1])
            self._scaled[rows] = op("Div", rotated, size), size
        scaled, size = self._scaled[rows]
        return op("Add", op("Mul", op("DynamicQuantizeMatMul", scaled, whole, scale), size), bias)

    def session(self, output: Value) -> Any:
        """End the graph, and return a session that computes only on the thread that calls it."""
        onnxruntime = _onnxruntime()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for each length of text
        self._graph.output.append(onnx.helper.make_empty_tensor_value_info(output))
        with TemporaryDirectory() as folder:  # a session that is given bytes keeps them for good
            path = Path(folder, "graph.onnx")
            path.write_bytes(self._model.SerializeToString())
            del self._model, self._graph  # before the session makes its own copies of the weights
            return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def _constant(self, values: NDArray[Any] | list[int]) -> Value:
        name = next(self._names)
        self._graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(values), name))
        return name


@cache
def _onnxruntime() -> Any:
    """The library, with no telemetry and one pool of working memory for all of our models."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
    import onnxruntime as ort

    ort.disable_telemetry_events()
    memory = ort.OrtMemoryInfo(
        "Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT
    )
    ort.create_and_register_allocator(memory, ort.OrtArenaCfg({}))
    return ort
