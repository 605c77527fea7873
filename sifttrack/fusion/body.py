"""One fitted body: a Kalman filter over place, size and velocity, and how well the views bear it out."""

import math
from functools import lru_cache

import numpy as np

from sifttrack.fusion.fit import POSE
from sifttrack.fusion.survey import FIGURES

TYPICAL_HEIGHT, HEIGHT_SPREAD = 1.73, 0.05
HEIGHTS, WIDTHS = (0.95, 2.15), (0.75, 1.3)
FIRST_DEVIATIONS = np.array([0.2, 0.2, 0.08, 0.05, 0.9, 0.9])
WALKING_SPEED = 0.4
TOP_SPEED = 4.0
VELOCITY_MEMORY, PACE_MEMORY = 4.0, 0.5  # seconds
JITTER = 0.08  # seconds: times the agility, the sway that is no velocity
HEIGHT_NOISE, SITTING_NOISE, WIDTH_NOISE = 0.03, 0.12, 0.04  # per √s
WIDTH_MEMORY = 3.0
HEIGHT_ROW = np.eye(6)[2]


@lru_cache(maxsize=32)
def _motion_model(step: float, agility: float, *, sitting_noise: bool) -> tuple[np.ndarray, np.ndarray]:
    """The transition matrix and the noise that it adds."""
    motion, noise = np.eye(6), np.zeros((6, 6))
    motion[0, 4] = motion[1, 5] = step
    motion[4, 4] = motion[5, 5] = np.exp(-step / VELOCITY_MEMORY)
    motion[3, 3] = np.exp(-step / WIDTH_MEMORY)
    noise[0, 0] = noise[1, 1] = (JITTER * agility) ** 2 + (agility * step) ** 2 / 3
    noise[0, 4] = noise[4, 0] = noise[1, 5] = noise[5, 1] = agility**2 * step / 2
    noise[4, 4] = noise[5, 5] = agility**2
    noise[2, 2], noise[3, 3] = (SITTING_NOISE if sitting_noise else HEIGHT_NOISE) ** 2, WIDTH_NOISE**2
    return motion, noise * step


class Body:
    """`state` is x, y, height, width, vx, vy. The id is 0 until the body is confirmed."""

    def __init__(self, pose: np.ndarray, views: int = 0) -> None:
        self.id = 0
        self.state = np.append(pose, (0.0, 0.0))
        self.covariance = np.diag(FIRST_DEVIATIONS**2)
        self.pace = np.zeros(2)  # the velocity, smoothed
        self.birthplace = self.state[:2].copy()
        self.travelled = 0.0  # the farthest that it has been from its birthplace
        self.established = False  # surely a person
        self.vouched = False  # a seed takes it for a person
        self.detected = False  # a detector does
        self.held_for = 0.0  # seconds for which a mesh still keeps it
        self.huddled_for = 0.0  # seconds for which it has overlapped others in every view
        self.unfitted_for = 0.0  # seconds
        self.limb = False  # it lies on part of something larger
        self.growth = 0.0  # metres that its last fit added to its height
        self.tall_for = 0.0  # seconds at a door's height
        self.door = False  # it may be the leaf of one
        self.stood_for = 0.0  # seconds at a standing height, or in two views
        self.doubt = 0.0  # dies at 1
        self.proof = 0.0  # gain beyond the upkeep, summed over time
        self.witnesses = 0  # views that show it now
        self.placed = False  # two have, since it was named
        self.gain = 0.0  # how much better the views have lately been explained with it than without
        self.nudges = np.zeros((views, 3))  # per view: sideways, top and feet, in heights of its figure
        self.figures = np.zeros((views, FIGURES))  # its latest survey
        self.misfit = 0.0  # the most background that one view shows in its figure
        self.headed, self.head_seen = 0.0, 0.0  # how plainly it has a head, and for how many seconds that was seen
        self.fill = 1.0  # how much of its visible figure has lately been foreground

    @property
    def floor(self) -> np.ndarray:
        return self.state[:2]

    @property
    def height(self) -> float:
        return float(self.state[2])

    @property
    def width(self) -> float:
        return float(self.state[3])

    @property
    def velocity(self) -> np.ndarray:
        return self.state[POSE:]

    @property
    def speed(self) -> float:
        return math.hypot(*self.state[POSE:].tolist())

    def placing(self) -> np.ndarray:
        """The state for placing it in views of other stamps. The raw velocity would feed back on itself there."""
        return np.concatenate([self.state[:POSE], self.pace])

    def predict(self, step: float, agility: float) -> None:
        self.pace = self.pace + (self.velocity - self.pace) * min(step / PACE_MEMORY, 1)
        motion, noise = _motion_model(step, agility, sitting_noise=False)
        self.state = motion @ self.state
        self.state[3] += 1 - motion[3, 3]
        if self.witnesses >= 2 and self.speed < WALKING_SPEED:
            _, noise = _motion_model(step, agility, sitting_noise=True)
        self.covariance = motion @ self.covariance @ motion.T + noise
        if self.speed > WALKING_SPEED and step > 0:  # nobody walks seated
            self._measure(HEIGHT_ROW, TYPICAL_HEIGHT, HEIGHT_SPREAD**2 / step)

    def take_fit(self, shift: np.ndarray, covariance: np.ndarray, ceiling: float) -> None:
        """Adopt a posterior, within what a body can be and do."""
        x, y, height, width, vx, vy = (self.state + shift).tolist()
        height, width = min(max(height, HEIGHTS[0]), HEIGHTS[1], ceiling), min(max(width, WIDTHS[0]), WIDTHS[1])
        self.growth = max(height - self.height, 0.0)
        brake = TOP_SPEED / max(math.hypot(vx, vy), TOP_SPEED)
        self.state, self.covariance = np.array([x, y, height, width, brake * vx, brake * vy]), covariance
        self.travelled = max(self.travelled, math.dist((x, y), self.birthplace.tolist()))

    def jump(self, state: np.ndarray) -> None:
        """Take another state, which is no walk."""
        self.birthplace = self.birthplace + state[:2] - self.floor
        self.state, self.pace = state.copy(), state[POSE:].copy()
        self.covariance = np.diag((FIRST_DEVIATIONS / 2) ** 2)

    def forget_walk(self) -> None:
        self.birthplace, self.travelled = self.floor.copy(), 0.0

    def measure_floor(self, position: np.ndarray, covariance: np.ndarray) -> None:
        """Fuse a measurement of x and y, with its 2×2 covariance."""
        variances, axes = np.linalg.eigh(covariance)
        for variance, axis in zip(variances, axes.T, strict=True):
            self._measure(np.r_[axis, 0, 0, 0, 0], axis @ position, variance)

    def measure_speed(self, direction: np.ndarray, speed: float, deviation: float) -> None:
        """Fuse a measurement of the velocity along a unit vector on the floor."""
        self._measure(np.r_[0, 0, 0, 0, direction], speed, deviation**2)

    def _measure(self, row: np.ndarray, value: float, variance: float) -> None:
        shared = self.covariance @ row
        gain = shared / (shared @ row + variance)
        self.state = self.state + gain * (value - self.state @ row)
        self.covariance = self.covariance - gain[:, None] * shared
