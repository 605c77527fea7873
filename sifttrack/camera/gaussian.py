"""The default background model: a Gaussian per pixel, which a rival colour replaces by outlasting it."""

import math

import cv2
import numpy as np

from sifttrack.camera import pixels
from sifttrack.camera.flashes import find_flashes
from sifttrack.camera.ghosts import FEWEST_PIXELS, Ghosts, Regions
from sifttrack.camera.records import SOLID
from sifttrack.settings.foreground import ForegroundSettings

MOTION = 3.0  # a change of this many times the noise is motion
CALM_SPAN = 0.09  # of the picture's height
CALMNESS = (0.08 + 0.92 * np.exp(-np.arange(256) / 20)).astype(np.float32)  # by the share of motion close by
HASTE, SLOWEST_ODDS, FASTEST_PACE = 2.0, -0.5, 4.0  # a rival's pace grows with this power of its odds
GHOST_PERIOD, GHOST_STEADY_TIME, GHOST_PACE = 0.3, 0.2, 0.3


class GaussianModel:
    """Pictures and `expected` are channel × pixel; masks have the picture's shape."""

    def __init__(self, settings: ForegroundSettings, image: np.ndarray, shape: tuple[int, int]) -> None:
        self._settings, self._shape = settings, shape
        self._state = np.zeros((pixels.PLANES, image.shape[1]), np.float32)
        self._rivals = np.zeros((pixels.RIVALS, 4, image.shape[1]), np.float32)
        self._state[:3] = image
        self._pictures, self._clear_at = 0, np.zeros(image.shape[1], np.uint16)  # the last in which each was background
        self._green = image[1]
        self._ghosts, self._since_ghosts = Ghosts(), math.inf

    @property
    def background(self) -> np.ndarray:
        """At the model's own exposure."""
        return self._state[:3]

    @property
    def steady(self) -> np.ndarray:
        return self._state[pixels.STEADY].reshape(self._shape)

    def compare(self, image: np.ndarray, expected: np.ndarray, curves: np.ndarray) -> np.ndarray:
        """The soft mask. `expected` is the background after the tone `curves`."""
        settings, mask = self._settings, np.empty(self._shape, np.uint8)
        tuning = np.array([settings.threshold, settings.noise, settings.shadow], np.float32)
        pixels.compare(image, expected, self._state[pixels.VARIANCE], tuning, mask.ravel())
        self._pictures = (self._pictures + 1) % 2**16
        pixels.note_clear(mask.ravel(), self._clear_at, self._pictures)
        return mask

    def learn(
        self,
        image: np.ndarray,
        expected: np.ndarray,
        curves: np.ndarray,
        balance: np.ndarray,
        mask: np.ndarray,
        sheltered: np.ndarray,
        step: float,
    ) -> None:
        settings = self._settings
        change = cv2.absdiff(image[1].reshape(self._shape), self._green.reshape(self._shape))
        moved = cv2.threshold(change, MOTION * settings.noise, 255, cv2.THRESH_BINARY)[1]
        self._green = image[1]
        # Time counts little near motion, or in a crowd one dark coat after another would outlast the floor.
        span = int(CALM_SPAN * self._shape[0]) | 1
        calm = cv2.LUT(cv2.blur(moved, (span, span)), CALMNESS).ravel()
        tuning = np.array([step, settings.memory, settings.absorb_time, settings.noise], np.float32)
        pixels.follow(self._state, image, expected, mask.ravel(), sheltered.ravel(), calm, tuning)
        pace = self._hastened(calm, mask, image, expected, balance)
        pixels.contest(self._state, self._rivals, image, mask.ravel(), sheltered.ravel(), pace, curves, tuning)
        self._since_ghosts += step
        if self._since_ghosts >= GHOST_PERIOD and mask.any():
            self._since_ghosts = 0.0
            self._ghosts.learn(image, mask > SOLID, moved > 0, balance)
            still = (self._state[pixels.STEADY] > GHOST_STEADY_TIME) & (pace > GHOST_PACE)
            # Where a person stands before a long-known background, its edges can pass for a ghost's.
            still &= ~sheltered.ravel() | (self._state[pixels.SEEN] < settings.absorb_time)
            if np.count_nonzero(still) >= FEWEST_PIXELS:
                regions = Regions(still.reshape(self._shape))
                gone, personal = self._ghosts.find(regions, mask > SOLID, image, expected, balance)
                covered = sheltered.ravel()[regions.inside] & ~gone[regions.labels]
                self._confirm(regions.inside[covered], personal[regions.labels[covered]])
                flashed = find_flashes(regions, self._clear_at, sheltered.ravel())
                self._depose(np.union1d(regions.inside[gone[regions.labels]], flashed))

    def relearn(self, image: np.ndarray) -> None:
        self._state[:3] = image
        self._state[pixels.SEEN] = self._state[pixels.SEEN].clip(max=pixels.CONFIRMED_TIME)
        self._state[pixels.STEADY] = self._rivals[:, pixels.SEEN] = 0

    def _hastened(
        self, calm: np.ndarray, mask: np.ndarray, image: np.ndarray, expected: np.ndarray, balance: np.ndarray
    ) -> np.ndarray:
        """Where a young background has the colours of people and the picture those of the scene, time runs faster."""
        young = np.flatnonzero((mask.ravel() > SOLID) & (self._state[pixels.SEEN] < pixels.CONFIRMED_TIME))
        if not len(young):
            return calm
        odds, pace = np.maximum(self._ghosts.odds(young, image, expected, balance), SLOWEST_ODDS), calm.copy()
        pace[young] = np.minimum(calm[young] * np.exp(HASTE * odds), FASTEST_PACE)
        return pace

    def _confirm(self, covered: np.ndarray, personal: np.ndarray) -> None:
        """Age the background under someone who is no ghost, or their shelter would stay in doubt.

        A young one must have before it what has plainly the colours of people.
        """
        seen = self._state[pixels.SEEN]
        chosen = covered[personal | (seen[covered] >= pixels.CONFIRMED_TIME)]
        seen[chosen] = seen[chosen].clip(min=pixels.CONFIRMED_TIME) + GHOST_PERIOD

    def _depose(self, chosen: np.ndarray) -> None:
        """Let the latest rival take over, and keep the old background as a rival in case that was wrong."""
        old, new = self._state[:4, chosen], self._rivals[0][:, chosen]
        new[pixels.SEEN] = np.maximum(new[pixels.SEEN], old[pixels.SEEN] / 2)
        old[pixels.SEEN] /= 4
        self._state[:4, chosen], self._rivals[0][:, chosen], self._state[pixels.STEADY, chosen] = new, old, 0
