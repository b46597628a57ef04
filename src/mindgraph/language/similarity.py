"""How alike two of the embedder's vectors are."""

import numpy as np
from numpy.typing import NDArray


def cosine(a: NDArray[np.int8], b: NDArray[np.int8]) -> float:
    first, second = a.astype(np.float64), b.astype(np.float64)
    return float(first @ second / max(float(np.linalg.norm(first) * np.linalg.norm(second)), 1))
