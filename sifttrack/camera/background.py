"""Foreground that survives exposure jumps and shadows, and keeps people who stand still."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from sifttrack.camera import pixels
from sifttrack.camera.colours import colour_bins, white_balance
from sifttrack.camera.exposure import has_shifted, tone_curves
from sifttrack.camera.gaussian import GaussianModel
from sifttrack.camera.mixture import MixtureModel
from sifttrack.camera.records import Foreground, Outline
from sifttrack.camera.stillness import Stillness
from sifttrack.settings.foreground import ForegroundSettings

MOST_PIXELS = 120_000
SMALLEST_HALVED = 60_000  # pictures with fewer pixels keep their size
LEARN_PERIOD, LONGEST_STEP = 0.15, 0.5  # seconds
LEARN_EVERY = 3  # pictures, at most
SHELTER_MARGIN = (0.2, 0.05)  # of a box's width and height
# A change of light turns this share of a column foreground at once, over more of the width than a person could.
UPSET_RISE, UPSET_WIDTH = 0.15, 0.6
UPSET_ROWS = 6  # between those that are looked at
RELEARN_TIME = 0.4


def shrink_factor(size: tuple[int, int]) -> int:
    area = size[0] * size[1]
    return max(1 if area < SMALLEST_HALVED else 2, math.ceil(math.sqrt(area / MOST_PIXELS)))


class Background:
    """One camera's background, for pictures of one size. `masks` are polygons in which nothing is foreground."""

    def __init__(self, settings: ForegroundSettings, size: tuple[int, int], masks: Sequence[np.ndarray] = ()) -> None:
        self._settings = settings
        self._shrink = shrink_factor(size)
        self._shape = size[1] // self._shrink, size[0] // self._shrink
        masked = np.zeros(self._shape, np.uint8)
        for polygon in masks:
            cv2.fillPoly(masked, [(polygon // self._shrink).astype(np.int32)], (1,))
        self._masked = np.flatnonzero(masked)
        self._expected = np.zeros((3, masked.size), np.float32)
        self.reset()

    def reset(self) -> None:
        self._model: GaussianModel | MixtureModel | None = None
        self._mask: np.ndarray = np.zeros(self._shape, np.uint8)
        self._learnt_at = self._relearn_until = -math.inf
        self._columns = np.zeros(self._shape[1])  # the share of each that is foreground
        self._upset, self._unlearnt = False, 1  # pictures since it learnt
        self._step = 0.0  # seconds between the last two pictures that it learnt from
        self._stillness = Stillness(self._shape)
        self._idle: Foreground | None = None  # the last result, if nobody was expected in its picture
        self._stale = True  # the model has changed since `_expected` was made from it

    def relearn(self) -> None:
        """The light is changing: take the next pictures as the background, except where people are."""
        self._upset = True

    def update(self, image: np.ndarray, stamp: float, outlines: Sequence[Outline]) -> Foreground:
        waited = stamp - self._learnt_at
        if not outlines:
            renew = not self._idle or self._upset or self._idle.relearning or self._is_last_chance(waited)
            if self._stillness.update(image, self._settings.noise, renew=renew) and self._idle:
                self._unlearnt += 1
                return replace(self._idle, steady_lag=waited + self._step / 2)
        foreground = self._compare(image, stamp, outlines)
        self._idle = None if outlines else foreground
        return foreground

    def _compare(self, image: np.ndarray, stamp: float, outlines: Sequence[Outline]) -> Foreground:
        small = self._reduced(image)
        planes = np.empty((3, self._mask.size), np.uint8)
        cv2.split(small, list(planes.reshape(3, *self._shape)))
        if self._model is None:
            kind = MixtureModel if self._settings.model == "mixture" else GaussianModel
            self._model, self._learnt_at = kind(self._settings, planes, self._shape), stamp
        model, expected, sheltered = self._model, self._expected, self._shelter(outlines)
        free = ((self._mask == 0) > sheltered).ravel()
        if self._stale or has_shifted(expected, planes, free):
            self._curves, self._stale = tone_curves(model.background, planes, free), False
            pixels.expose(model.background, planes, self._curves, expected)
            self._balance = white_balance(expected)
        curves = self._curves
        self._mask = cv2.medianBlur(model.compare(planes, expected, curves), 3)
        self._mask.ravel()[self._masked] = 0
        relearning = self._is_relearning(stamp, sheltered)
        if relearning:
            model.relearn(np.where(sheltered.ravel(), expected.clip(0), planes))
            self._mask[:], self._columns[:], self._learnt_at = 0, 0, stamp
        elif self._is_due(stamp - self._learnt_at):
            self._step = min(stamp - self._learnt_at, LONGEST_STEP)
            model.learn(planes, expected, curves, self._balance, self._mask, sheltered, self._step)
            self._learnt_at = stamp
        self._stale = self._learnt_at == stamp
        self._unlearnt = 1 if self._stale else self._unlearnt + 1
        colours, chosen = np.zeros(self._shape, np.uint8), np.flatnonzero(self._mask > 0)
        colours.ravel()[chosen] = colour_bins(planes, chosen, self._balance)
        background = expected.T.reshape(*self._shape, 3)
        lag = stamp - self._learnt_at + self._step / 2
        return Foreground(self._shrink, self._mask, colours, small, background, model.steady, relearning, lag)

    def _is_due(self, waited: float) -> bool:
        """Whether to learn from this picture: not from most, but often enough to count time rightly."""
        return waited >= LEARN_PERIOD and (self._unlearnt >= LEARN_EVERY or self._is_last_chance(waited))

    def _is_last_chance(self, waited: float) -> bool:
        return waited * (1 + 1 / self._unlearnt) > LONGEST_STEP

    def _reduced(self, image: np.ndarray) -> np.ndarray:
        height, width = self._shape
        whole = image[: height * self._shrink, : width * self._shrink]
        if self._shrink > 2:  # OpenCV averages quickly only over 2×2 pixels
            whole = cv2.resize(whole, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
        return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)

    def _shelter(self, outlines: Sequence[Outline]) -> np.ndarray:
        """Where the background must not learn."""
        sheltered = np.zeros(self._shape, bool)
        for outline in outlines:
            if outline.established:
                left, top, right, bottom = (side / self._shrink for side in outline.box)
                across, down = (right - left) * SHELTER_MARGIN[0] + 1, (bottom - top) * SHELTER_MARGIN[1] + 1
                rows = slice(max(int(top - down), 0), max(int(bottom + down), 0))
                sheltered[rows, max(int(left - across), 0) : max(int(right + across), 0)] = True
        return sheltered

    def _is_relearning(self, stamp: float, sheltered: np.ndarray) -> bool:
        rows = (self._mask[::UPSET_ROWS] > 0) > sheltered[::UPSET_ROWS]
        columns = cv2.reduce(rows.view(np.uint8), 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F)[0]
        if self._upset or np.count_nonzero(columns > self._columns + UPSET_RISE) > UPSET_WIDTH * len(columns):
            self._relearn_until, self._upset = stamp + RELEARN_TIME, False
        self._columns = columns
        return stamp < self._relearn_until
