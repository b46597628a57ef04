"""The prebuilt meshes of the glass shell (see packaging/make_brain_shell.py)."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.places import asset
from mindgraph_desktop.brain.lens import Floats


@dataclass(frozen=True, slots=True)
class Mesh:
    points: NDArray[np.int16]  # in `units`
    normals: NDArray[np.int8]  # with the height in the folds
    outward: NDArray[np.int8]  # the normal without folds, and whether it is the stem
    faces: NDArray[np.int32]
    vault_faces: int  # the first this many are those seen from inside
    units: float


@cache
def mesh(name: str) -> Mesh:
    """`name` is "fine" or "coarse"."""
    with np.load(asset(f"brain/{name}.npz")) as stored:

        def rows(key: str) -> NDArray[Any]:
            differences = stored[key]
            return np.ascontiguousarray(np.cumsum(differences, 1, differences.dtype).T)

        arrays = [rows(key) for key in ("points", "normals", "outward", "faces")]
        return Mesh(
            arrays[0], arrays[1], arrays[2], arrays[3], int(stored["vault_faces"]), float(stored["units"])
        )


@cache
def relief() -> tuple[NDArray[np.int8], Floats]:
    """The folds as a volume for the coarse mesh, and that volume's corner and size."""
    with np.load(asset("brain/coarse.npz")) as stored:
        return stored["relief"], stored["relief_box"]


@cache
def outline_points() -> Floats:
    """Enough of the surface to tell where the brain is on the screen."""
    coarse = mesh("coarse")
    points: Floats = (coarse.points[::2] / coarse.units).astype("f4")
    return points[points[:, 2] > -0.95]
