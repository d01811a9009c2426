"""Prints PyTorch's best rate for a large matrix product, in operations a second."""
import torch

from common import timed

x = torch.randn(2048, 2048)
print(2 * 2048**3 / min(timed(lambda y: y @ y, [x]) for _ in range(10)))
