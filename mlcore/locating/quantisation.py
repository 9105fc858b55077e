"""Eight-bit matrix products for the encoder, on processors that have instructions for them."""

import torch
from torch import Tensor, nn

from mlcore.locating.attention import halve_attention
from mlcore.locating.network import Reader


class Int8Linear(nn.Module):
    """Scales each token and each output by itself, which keeps outliers from blurring the rest."""

    weight: Tensor
    scale: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scale = _to_int8(linear.weight.detach())
        self.register_buffer("weight", weight.T.contiguous())  # (inputs, outputs)
        self.register_buffer("scale", scale.T)
        self.bias = None if linear.bias is None else linear.bias.detach().clone()

    def forward(self, inputs: Tensor) -> Tensor:
        rows, scale = _to_int8(inputs.flatten(0, -2).float())
        outputs = torch._int_mm(rows, self.weight).float().mul_(scale).mul_(self.scale)
        if self.bias is not None:
            outputs += self.bias
        return outputs.unflatten(0, inputs.shape[:-1])  # type: ignore[no-any-return, no-untyped-call]


def _to_int8(rows: Tensor) -> tuple[Tensor, Tensor]:
    scale = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    scale = scale.clamp_(min=1e-8) / 127
    return (rows / scale).round_().to(torch.int8), scale


def place(reader: Reader, device: str, *, int8: bool = True) -> None:
    """Readies the reader on its device. Without VNNI, PyTorch's int8 is slower than floats."""
    if int8 and device == "cpu" and torch.cpu.get_capabilities().get("avx512_vnni"):
        quantise(reader.encoder)
        if torch.cpu.get_capabilities().get("avx512_bf16"):
            halve_attention(reader.encoder)
    reader.to(device)


def quantise(module: nn.Module) -> None:
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, Int8Linear(child))
        else:
            quantise(child)
