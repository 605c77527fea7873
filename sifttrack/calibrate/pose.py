"""A camera's pose, and if need be its lens, from room points and their pixels."""

from dataclasses import dataclass, replace
from itertools import combinations
from math import comb

import cv2
import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from sifttrack.errors import InputError
from sifttrack.geometry.calibration import Calibration, Lens
from sifttrack.geometry.projection import project_points

FEWEST_POINTS, FEWEST_WITHOUT_LENS = 4, 6
TOLERANCE = 0.006  # of the picture's diagonal: a point that costs the fit more than this is bad
PIXEL_NOISE = 0.00125  # of the diagonal: the least error assumed in a marked pixel
GROSS = 4  # tolerances
SUBSETS = 70
FOCAL_GUESSES = np.geomspace(0.25, 3, 7)  # in diagonals
USUAL_DISTORTION = 0.2  # few points say little about k1, so it is drawn towards zero with this deviation
THINNEST = 0.02  # points that spread less than this across their line, relative to along it, lie on a line
MOST_DOUBT = 0.1  # of the distance to the points
FAR_OUTSIDE = 4.0  # the tangent up to which distortion is applied while fitting


@dataclass(frozen=True, eq=False)
class Fit:
    calibration: Calibration
    residuals: np.ndarray  # pixels, for every point
    good: np.ndarray  # which points were used
    doubt: float  # metres: the standard deviation of the position

    @property
    def rms(self) -> float:
        return float(np.sqrt(np.mean(self.residuals[self.good] ** 2)))


def find_pose(points: np.ndarray, pixels: np.ndarray, size: tuple[int, int], lens: Lens | None = None) -> Fit:
    """Fit a camera to points (n×3) and pixels (n×2), leaving out points that disagree with the rest.

    Without a lens, the focal length and one radial coefficient are fitted too, about the picture's centre.
    """
    fewest = FEWEST_POINTS if lens else FEWEST_WITHOUT_LENS
    _refuse_degenerate(points, pixels, fewest)
    middle = np.median(points, axis=0)  # survey coordinates may lie far from their origin
    problem = _Problem(points - middle, pixels, size, lens)
    tolerance = TOLERANCE * problem.diagonal
    guess = problem.first_guess()
    near = problem.residuals(guess) < problem.diagonal
    rough = least_squares(problem.errors, guess, args=(near,), loss="cauchy", f_scale=tolerance).x
    good = problem.residuals(rough) < GROSS * tolerance
    while True:
        # Leaving points out proves nothing unless some remain to spare.
        if not good.all() and good.sum() <= max(fewest, len(points) / 2):
            raise InputError(
                "the points do not agree on one pose, and too few agree to tell which are wrong; "
                "look for swapped pixels, mixed units or mirrored axes, or add points"
            )
        result = least_squares(problem.errors, rough, args=(good,), x_scale="jac")
        gains = _gains_from_leaving_out(result.jac, result.fun, int(good.sum()))
        if gains.max() < tolerance**2:
            break
        good[np.flatnonzero(good)[gains.argmax()]] = False
    _refuse_degenerate(points[good], pixels[good], fewest)
    variance = max(2 * result.cost / (len(result.fun) - len(rough)), (PIXEL_NOISE * problem.diagonal) ** 2)
    doubt = np.sqrt(variance * np.sum(np.linalg.pinv(result.jac, rcond=0)[3:6] ** 2))
    camera = problem.camera(result.x)
    if not doubt < MOST_DOUBT * np.linalg.norm(camera.position):
        raise InputError("the points do not pin the camera down; spread them over the picture, near and far")
    return Fit(replace(camera, position=camera.position + middle), problem.residuals(result.x), good, float(doubt))


def _refuse_degenerate(points: np.ndarray, pixels: np.ndarray, fewest: int) -> None:
    if (count := len(np.unique(points, axis=0))) < fewest:
        why = "" if fewest == FEWEST_POINTS else " when the focal length is unknown"
        raise InputError(f"too few points: {count} different ones, but {fewest} are needed{why}")
    for rows, where in ((points, "room"), (pixels, "picture")):
        # Directions from the middle, so that one mistyped point far away does not make the rest look like a line.
        offsets = rows - rows[np.linalg.norm(rows - np.median(rows, axis=0), axis=1).argmin()]
        distances = np.linalg.norm(offsets, axis=1, keepdims=True)
        spread = np.linalg.svd(offsets / distances.clip(max(np.median(distances), 1e-9)), compute_uv=False)
        if spread[1] <= THINNEST * spread[0]:
            raise InputError(f"the points are degenerate: they lie on one line in the {where}")


def _gains_from_leaving_out(jacobian: np.ndarray, errors: np.ndarray, count: int) -> np.ndarray:
    """By how much the squared error falls without each point. A plain residual hides a point that bends the fit."""
    basis = np.linalg.qr(jacobian)[0][: 2 * count].reshape(count, 2, -1)
    freedom = np.linalg.pinv(np.eye(2) - basis @ basis.transpose(0, 2, 1), hermitian=True)
    pairs = errors[: 2 * count].reshape(count, 2)
    return np.einsum("ni,nij,nj->n", pairs, freedom, pairs)


@dataclass(frozen=True, eq=False)
class _Problem:
    """The unknowns are a rotation vector, the position and, without a lens, the log focal length and k1."""

    points: np.ndarray
    pixels: np.ndarray
    size: tuple[int, int]
    lens: Lens | None

    @property
    def diagonal(self) -> float:
        return float(np.hypot(*self.size))

    def camera(self, unknowns: np.ndarray) -> Calibration:
        return Calibration(self._lens(unknowns[6:]), unknowns[3:6], Rotation.from_rotvec(unknowns[:3]).as_matrix())

    def errors(self, unknowns: np.ndarray, chosen: np.ndarray | slice = slice(None)) -> np.ndarray:
        camera = self.camera(unknowns)
        packed = camera.lens.pack(
            camera.room_from_camera.T, camera.position, self.lens.reach if self.lens else FAR_OUTSIDE
        )
        misses = project_points(packed, self.points[chosen])[:, :2] - self.pixels[chosen]
        return np.r_[misses.ravel(), unknowns[7:] / USUAL_DISTORTION * PIXEL_NOISE * self.diagonal]

    def residuals(self, unknowns: np.ndarray) -> np.ndarray:
        return np.linalg.norm(self.errors(unknowns)[: self.pixels.size].reshape(-1, 2), axis=1)

    def first_guess(self) -> np.ndarray:
        """Of the poses that small sets of points give, the one that suits all points best."""
        count, random = len(self.points), np.random.default_rng(0)
        subsets = [list(range(count))]
        if comb(count, 4) <= SUBSETS:
            subsets += map(list, combinations(range(count), 4))
        else:
            subsets += [random.choice(count, 4, replace=False).tolist() for _ in range(SUBSETS)]
        guesses = []
        for optics in [()] if self.lens else [(np.log(share * self.diagonal), 0) for share in FOCAL_GUESSES]:
            directions = self._lens(np.array(optics)).directions(self.pixels)
            flat = directions[:, :2] / directions[:, 2:]
            guesses += [np.r_[pose, optics] for subset in subsets for pose in _poses(self.points[subset], flat[subset])]
        if not guesses:
            raise InputError("the points are degenerate: no pose puts them in front of the camera")
        scale = GROSS * TOLERANCE * self.diagonal
        return min(guesses, key=lambda guess: self.residuals(guess).clip(max=scale).sum())

    def _lens(self, optics: np.ndarray) -> Lens:
        if self.lens:
            return self.lens
        focal, (width, height) = np.exp(min(optics[0], np.log(100 * self.diagonal))), self.size
        matrix = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
        return Lens(self.size, matrix, "plumb_bob", np.array([optics[1], 0, 0, 0, 0]))


def _poses(points: np.ndarray, flat: np.ndarray) -> list[np.ndarray]:
    try:
        _, rotations, translations, _ = cv2.solvePnPGeneric(points, flat, np.eye(3), None, flags=cv2.SOLVEPNP_SQPNP)
    except cv2.error:  # this set is degenerate
        return []
    return [
        np.r_[-rotation.ravel(), -cv2.Rodrigues(rotation)[0].T @ translation.ravel()]
        for rotation, translation in zip(rotations, translations, strict=True)
        if np.isfinite(rotation).all() and np.isfinite(translation).all()
    ]
