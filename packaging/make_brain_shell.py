# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy", "scipy", "scikit-image"]
# ///
"""Builds assets/brain/: `uv run packaging/make_brain_shell.py`.

fine.npz has the folds as geometry. coarse.npz is a smooth mesh of a thirtieth of the triangles,
with the same folds as a volume to look up, for drawing in motion without a GPU.
"""

import runpy
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy import ndarray
from scipy import sparse
from scipy.interpolate import splev, splprep
from scipy.spatial import KDTree
from skimage.measure import marching_cubes

ROOT = Path(__file__).resolve().parents[1]
ANATOMY = runpy.run_path(str(ROOT / "src/mindgraph/layout/anatomy.py"))

FINE_STEP, COARSE_STEP, RELIEF_STEP = 0.011, 0.062, 0.0125
UNITS = 8192  # per unit of length, in the stored whole numbers
CEREBRUM, CEREBELLUM, STEM = range(3)
BOUNDS = {
    "cerebrum": ((-1.1, 0.001, -0.6), (1.15, 0.82, 0.85)),
    "cerebellum": ((0.15, -0.6, -0.75), (0.95, 0.6, -0.18)),
    "stem": ((-0.12, -0.2, -1.18), (0.52, 0.22, 0.02)),
}
GROOVE_DEPTH, GROOVE_HALF_WIDTH, GROOVE_SPACING = 0.046, 0.075, 0.09

# The grooves that make a brain recognisable, as (x, z) seen from the side.
LATERAL_GROOVE = [(-0.52, -0.19), (-0.36, -0.10), (-0.12, -0.03), (0.14, 0.04), (0.33, 0.15), (0.37, 0.24)]
OTHER_GROOVES = [
    [(0.12, 0.72), (0.05, 0.55), (-0.03, 0.36), (-0.12, 0.10)],
    [(-0.07, 0.71), (-0.15, 0.52), (-0.23, 0.3), (-0.29, 0.05)],
    [(0.3, 0.68), (0.23, 0.52), (0.15, 0.35), (0.07, 0.15)],
    [(-0.40, -0.31), (-0.15, -0.2), (0.15, -0.12), (0.42, 0.0), (0.54, 0.22)],
    [(-0.22, -0.39), (0.05, -0.30), (0.3, -0.24), (0.55, -0.16)],
    [(-0.22, 0.56), (-0.45, 0.51), (-0.68, 0.41), (-0.86, 0.26)],
    [(-0.28, 0.3), (-0.5, 0.27), (-0.7, 0.16), (-0.84, 0.04)],
    [(0.24, 0.46), (0.46, 0.44), (0.66, 0.33), (0.8, 0.12)],
]


def unit(vectors: ndarray) -> ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def gradient(shape: Callable[[ndarray], ndarray], points: ndarray) -> ndarray:
    return unit(np.stack([shape(points + step) - shape(points - step) for step in np.eye(3) * 0.004], -1))


@dataclass(frozen=True)
class Surface:
    part: int
    faces: ndarray
    smooth: ndarray  # the vertices before folding
    outward: ndarray  # and their normals
    points: ndarray
    normals: ndarray
    height: ndarray  # 0 at the bottom of a groove, 1 on a ridge

    @classmethod
    def of(cls, name: str, part: int, step: float) -> "Surface":
        shape, (low, high) = ANATOMY[name], BOUNDS[name]
        axes = [np.arange(start, end, step, dtype="f4") for start, end in zip(low, high, strict=True)]
        field = shape(np.stack(np.meshgrid(*axes, indexing="ij"), -1))
        points, faces, _, _ = marching_cubes(field, 0, spacing=(step,) * 3)
        points = points + low
        if (face_normals(points, faces) * gradient(shape, points)).sum() < 0:
            faces = faces[:, ::-1]
        blur = averaging(faces)
        points = blur @ (blur @ (blur @ points))  # evens out the slivers that marching cubes leaves
        for _ in range(2):
            points = points - gradient(shape, points) * shape(points)[:, None]
        outward = unit(blur @ gradient(shape, points))
        return cls(part, faces, points, outward, points, outward, np.ones(len(points)))

    def raised(self, lift: ndarray, height: ndarray) -> "Surface":
        blur = averaging(self.faces)
        points = blur @ (self.smooth + self.outward * lift[:, None])
        normals = unit(blur @ (blur @ face_normals(points, self.faces)))
        return replace(self, points=points, normals=normals, height=height)

    def mirrored(self) -> "Surface":
        flipped = {
            name: getattr(self, name) * (1, -1, 1) for name in ("smooth", "outward", "points", "normals")
        }
        return replace(self, faces=self.faces[:, ::-1], **flipped)


def face_normals(points: ndarray, faces: ndarray) -> ndarray:
    """At each vertex, the mean of those of its faces."""
    a, b, c = points[faces.T]
    normals = np.zeros_like(points)
    np.add.at(normals, faces, np.cross(b - a, c - a)[:, None])
    return unit(normals)


def averaging(faces: ndarray) -> sparse.csr_array:
    """The matrix that replaces each vertex's value by the mean over it and its neighbours."""
    size = faces.max() + 1
    sides = sparse.coo_array(
        (np.ones(faces.size), (faces.ravel(), np.roll(faces, 1, 1).ravel())), (size, size)
    )
    linked = sides + sides.T + sparse.eye_array(size)
    return sparse.csr_array(sparse.diags_array(1 / linked.sum(1)) @ linked)


class Carver:
    """Cuts grooves into a hemisphere: the drawn ones, then wandering ones wherever there is room."""

    def __init__(self, surface: Surface, seed: int) -> None:
        self._surface = surface
        self._random = np.random.default_rng(seed)
        self._vertices = KDTree(surface.smooth)

    def folded(self) -> Surface:
        lateral = self._drawn(LATERAL_GROOVE, wobble=0.005)
        grooves = self._filled(np.vstack([lateral, *(self._drawn(line, 0.016) for line in OTHER_GROOVES)]))
        warped = self._warped(calm_near=lateral)
        to_lateral = KDTree(lateral).query(warped)[0]
        to_groove = averaging(self._surface.faces) @ KDTree(grooves).query(warped)[0]
        height = np.clip(to_groove / GROOVE_HALF_WIDTH, 0, 1)
        lift = (0.2 - (1 - height) ** 2.3) * GROOVE_DEPTH - 0.035 * np.exp(-((to_lateral / 0.025) ** 2))
        return self._surface.raised(lift, height * np.clip(to_lateral / 0.05, 0, 1) ** 0.8)

    def _snapped(self, points: ndarray) -> ndarray:
        nearest = self._vertices.query(points)[1]
        outward = self._surface.outward[nearest]
        return points - ((points - self._surface.smooth[nearest]) * outward).sum(-1, keepdims=True) * outward

    def _drawn(self, outline: list[tuple[float, float]], wobble: float) -> ndarray:
        curve = np.transpose(splev(np.linspace(0, 1, 240), splprep(np.transpose(outline), s=0)[0]))
        along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(curve, axis=0), axis=1))]
        phases = self._random.random(2) * 6
        sway = wobble * (np.sin(along * 27 + phases[0]) + 0.5 * np.sin(along * 46 + phases[1]))
        curve += unit(np.gradient(curve, axis=0))[:, ::-1] * (1, -1) * sway[:, None]
        side = self._surface.smooth[self._surface.outward[:, 1] > 0.05]
        widest = side[KDTree(side[:, ::2]).query(curve, k=6)[1], 1].max(1)
        widest = np.convolve(np.pad(widest, 6, "edge"), np.ones(13) / 13, "valid")
        return self._snapped(self._snapped(np.c_[curve[:, 0], widest, curve[:, 1]]))

    def _filled(self, grooves: ndarray) -> ndarray:
        points, outward = self._surface.smooth, self._surface.outward
        room = KDTree(grooves).query(points)[0]
        while len(free := np.flatnonzero(room > GROOVE_SPACING + 0.002)):
            start = free[np.argmin(np.abs(room[free] - 0.135) + self._random.random(len(free)) * 0.02)]
            others = KDTree(grooves)
            away = points[start] - grooves[others.query(points[start])[1]]
            heading = unit(np.cross(outward[start], away + self._random.normal(size=3) * 0.16))
            halves = [self._wander(points[start], way * heading, others) for way in (1, -1)]
            groove = np.array([*halves[0], *halves[1], points[start]])
            room = np.minimum(room, KDTree(groove).query(points, distance_upper_bound=0.3)[0])
            if len(groove) > 12:
                grooves = np.vstack([grooves, groove])
        return grooves

    def _wander(self, point: ndarray, heading: ndarray, others: KDTree) -> list[ndarray]:
        phase, may_join = self._random.random() * 6, self._random.random() < 0.42
        turns = np.linspace(-0.36, 0.36, 9)
        path: list[ndarray] = []
        for stride in range(self._random.integers(9, 22)):
            outward = self._surface.outward[self._vertices.query(point)[1]]
            heading = unit(heading - heading @ outward * outward)
            choices = np.outer(np.cos(turns), heading) + np.outer(np.sin(turns), np.cross(outward, heading))
            room = np.minimum(others.query(point + choices * 0.045)[0], 0.115)
            meander = np.abs(turns - 0.27 * np.sin(stride * 0.42 + phase))
            heading = choices[np.argmax(room * (4 if may_join else 20) - meander)]
            ahead = self._snapped(point + heading * 0.012)
            meets_itself = len(path) > 42 and np.linalg.norm(path[:-36] - ahead, axis=1).min() < 0.08
            if meets_itself or others.query(ahead)[0] < (0.008 if may_join else GROOVE_SPACING - 0.002):
                break
            path += [point + (ahead - point) * part / 3 for part in (1, 2, 3)]
            point = ahead
        return path

    def _warped(self, calm_near: ndarray) -> ndarray:
        """The vertices, slid along the surface by noise, so that no groove looks ruled."""
        points, outward, random = self._surface.smooth, self._surface.outward, self._random
        waves = unit(random.normal(size=(40, 3))) * random.uniform(19, 29, (40, 1))
        swell = np.sin(points @ waves.T + random.random(40) * 6.3)
        slide = swell @ unit(np.cross(waves, random.normal(size=(40, 3)))) * 0.0062
        slide *= np.clip(KDTree(calm_near).query(points)[0] / 0.12, 0.25, 1)[:, None]
        return points + slide - (slide * outward).sum(1, keepdims=True) * outward


def striped(cerebellum: Surface) -> Surface:
    x, y, z = cerebellum.smooth.T
    angle = np.arctan2(z + 0.40 - 0.06 * (x - 0.5), np.hypot(x - 0.2, y * 0.75) + 0.16)
    height = np.abs(np.sin(angle * 31 + 0.9 * np.sin(x * 9 + y * 7)))
    return cerebellum.raised((height**0.7 - 0.7) * 0.013, height * 0.85)


def gathered(surfaces: list[Surface], field: str) -> ndarray:
    return np.concatenate([getattr(surface, field) for surface in surfaces])


def small(values: ndarray) -> ndarray:
    return np.round(np.clip(values, -1, 1) * 127).astype(np.int8)


def mesh_arrays(surfaces: list[Surface]) -> dict[str, ndarray]:
    """Columns hold differences from the row before, which compress far better."""
    starts = np.cumsum([0] + [len(surface.points) for surface in surfaces])
    faces = np.vstack([surface.faces + start for surface, start in zip(surfaces, starts, strict=False)])
    part = np.concatenate([np.full(len(surface.points), surface.part) for surface in surfaces])
    smooth, outward = gathered(surfaces, "smooth"), gathered(surfaces, "outward")
    faces_midline = (np.abs(smooth[:, 1]) < 0.14) & (outward[:, 1] * np.sign(smooth[:, 1]) < -0.75)
    # From inside only the vault is drawn, so its faces come first.
    in_vault = ((part == CEREBRUM) & ~faces_midline & (smooth[:, 2] > -0.34))[faces].all(1)
    columns = {
        "points": np.round(gathered(surfaces, "points") * UNITS).astype(np.int16),
        "normals": small(np.c_[gathered(surfaces, "normals"), gathered(surfaces, "height")]),
        "outward": small(np.c_[outward, part == STEM]),
        "faces": np.vstack([faces[in_vault], faces[~in_vault]]).astype(np.int32),
    }
    deltas = {name: np.diff(rows, axis=0, prepend=rows[:1] * 0).T.copy() for name, rows in columns.items()}
    return deltas | {"vault_faces": in_vault.sum(), "units": np.array(UNITS)}


def relief_arrays(surfaces: list[Surface]) -> dict[str, ndarray]:
    """Near the smooth surface: half of how the folds turn the normal, and the depth of the groove."""
    smooth = gathered(surfaces, "smooth")
    low = smooth.min(0) - 2 * RELIEF_STEP
    size = np.ceil((smooth.max(0) - low) / RELIEF_STEP).astype(int) + 2
    centres = low + (np.moveaxis(np.indices(size), 0, -1) + 0.5) * RELIEF_STEP
    distance, nearest = KDTree(smooth).query(centres, distance_upper_bound=1.7 * RELIEF_STEP)
    turn = gathered(surfaces, "normals") - gathered(surfaces, "outward")
    values = small(np.c_[turn / 2, 1 - gathered(surfaces, "height")]) & ~1
    relief = np.zeros((*size, 4), np.int8)
    relief[np.isfinite(distance)] = values[nearest[np.isfinite(distance)]]
    return {"relief": relief.transpose(2, 1, 0, 3).copy(), "relief_box": np.array([low, size * RELIEF_STEP])}


def main() -> None:
    half = Surface.of("cerebrum", CEREBRUM, FINE_STEP)
    folded = [
        Carver(half, seed=5).folded().mirrored(),
        Carver(half, seed=8).folded(),
        striped(Surface.of("cerebellum", CEREBELLUM, FINE_STEP * 0.7)),
    ]
    fine = [*folded, Surface.of("stem", STEM, FINE_STEP * 1.5)]
    half = Surface.of("cerebrum", CEREBRUM, COARSE_STEP)
    coarse = [
        half.mirrored(),
        half,
        Surface.of("cerebellum", CEREBELLUM, COARSE_STEP * 0.85),
        Surface.of("stem", STEM, COARSE_STEP * 0.8),
    ]
    np.savez_compressed(ROOT / "assets/brain/fine.npz", **mesh_arrays(fine))
    np.savez_compressed(ROOT / "assets/brain/coarse.npz", **mesh_arrays(coarse), **relief_arrays(folded))


if __name__ == "__main__":
    main()
