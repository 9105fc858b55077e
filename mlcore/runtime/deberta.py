"""DeBERTa-v3's encoder on ONNX Runtime, for one unpadded text at a time.

Exporting transformers' model takes far longer than building this graph, and would project the
relative positions afresh for each text. Shapes: T tokens, H heads of width D, P distance buckets.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mlcore.runtime.checkpoint import Floats, Integers
from mlcore.runtime.graph import Graph, Value

Weights = Callable[[str], Floats]  # by the names that transformers gives them


class Deberta:
    def __init__(
        self, config: dict[str, Any], weights: Weights, for_positions: Weights, *, int8: bool
    ) -> None:
        """`for_positions` supplies the query and key layers that project the positions."""
        self._config = config
        graph = Graph(int8=int8)
        self._session = graph.session(_Builder(graph, config, weights, for_positions).encoder())

    def __call__(self, embeddings: Floats) -> Floats:
        """Return the last hidden states for a text's word embeddings."""
        length, heads = len(embeddings), self._config["num_attention_heads"]
        buckets = _buckets(np.arange(1 - length, length), self._config)
        # [i, j] is the bucket of i - j, counted from the first that this length uses.
        pairs = sliding_window_view((buckets - buckets[0]).astype(np.int32), length)[:, ::-1]
        inputs = {
            "embeddings": embeddings,
            "first_bucket": buckets[:1],
            "end_bucket": buckets[-1:] + 1,
            "by_query": np.tile(pairs, (heads, 1, 1)),
            "by_key": np.tile(pairs.T, (heads, 1, 1)),
        }
        states: Floats = self._session.run(None, inputs)[0]
        return states


def _buckets(distances: Integers, config: dict[str, Any]) -> Integers:
    """Near distances have a bucket each, and far ones share them on a logarithmic scale."""
    count, longest = config["position_buckets"], config["max_position_embeddings"]
    near = count // 2
    far = np.abs(distances).clip(near)
    shared = np.ceil(np.log(far / near) / np.log((longest - 1) / near) * (near - 1)) + near
    signed = np.where(far > near, shared * np.sign(distances), distances)
    return np.asarray((signed + count).clip(0, 2 * count - 1), np.int64)


class _Builder:
    def __init__(
        self, graph: Graph, config: dict[str, Any], weights: Weights, for_positions: Weights
    ) -> None:
        self._graph, self._op, self._config = graph, graph.op, config
        self._weights, self._for_positions = weights, for_positions
        self._heads = config["num_attention_heads"]
        self._used = [graph.input(name, np.int64) for name in ("first_bucket", "end_bucket")]
        self._by_query = graph.input("by_query", np.int32)
        self._by_key = graph.input("by_key", np.int32)
        table = weights("encoder.rel_embeddings.weight")
        table = table - table.mean(1, keepdims=True)
        table /= np.sqrt(table.var(1, keepdims=True) + config["layer_norm_eps"])
        self._table = table * weights("encoder.LayerNorm.weight") + weights(
            "encoder.LayerNorm.bias"
        )

    def encoder(self) -> Value:
        states = self._norm(self._graph.input("embeddings", np.float32), "embeddings.LayerNorm")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attention(states, f"{layer}.attention.self")
            states = self._residual(states, attended, f"{layer}.attention.output")
            wide = self._op("Gelu", self._linear(states, f"{layer}.intermediate.dense"))
            states = self._residual(states, wide, f"{layer}.output")
        return states

    def _attention(self, states: Value, name: str) -> Value:
        """Content to content, content to position and position to content."""
        op, scale = self._op, (3 * self._config["hidden_size"] / self._heads) ** -0.5
        query = self._by_head(self._linear(states, f"{name}.query_proj", scale))  # (H, T, D)
        key = self._by_head(self._linear(states, f"{name}.key_proj"))
        value = self._by_head(self._linear(states, f"{name}.value_proj"))
        to_position = op("MatMul", query, self._positions(f"{name}.key_proj"))  # (H, T, P)
        from_position = op("MatMul", key, self._positions(f"{name}.query_proj", scale))
        scores = op("FusedMatMul", query, key, transB=1)  # (H, T, T)
        scores = op("Add", scores, op("GatherElements", to_position, self._by_query, axis=2))
        by_key = op("GatherElements", from_position, self._by_key, axis=2)
        scores = op("Add", scores, op("Transpose", by_key, perm=[0, 2, 1]))
        mixed = op("MatMul", op("Softmax", scores), value)
        return op("Reshape", op("Transpose", mixed, perm=[1, 0, 2]), [0, -1])

    def _positions(self, name: str, scale: float = 1) -> Value:
        """(H, D, P): projected now, and cut for each text to the buckets that it uses."""
        weight, bias = self._for_positions(f"{name}.weight"), self._for_positions(f"{name}.bias")
        projected = (self._table @ weight.T + bias) * scale
        by_head = projected.reshape(len(projected), self._heads, -1).transpose(1, 2, 0)
        return self._op("Slice", by_head, *self._used, [2])

    def _by_head(self, rows: Value) -> Value:
        return self._op(
            "Transpose", self._op("Reshape", rows, [0, self._heads, -1]), perm=[1, 0, 2]
        )

    def _residual(self, states: Value, update: Value, name: str) -> Value:
        added = self._op("Add", states, self._linear(update, f"{name}.dense"))
        return self._norm(added, f"{name}.LayerNorm")

    def _linear(self, rows: Value, name: str, scale: float = 1) -> Value:
        weight, bias = self._weights(f"{name}.weight"), self._weights(f"{name}.bias")
        return self._graph.linear(rows, weight * scale, bias * scale)

    def _norm(self, rows: Value, name: str) -> Value:
        weight, bias = self._weights(f"{name}.weight"), self._weights(f"{name}.bias")
        epsilon = self._config["layer_norm_eps"]
        return self._op("LayerNormalization", rows, weight, bias, epsilon=epsilon)
