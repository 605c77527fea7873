"""Ghosts: foreground where somebody has left whom the background had learnt.

A ghost's contour lies in the background and not in the picture, and its background has the colours of people.
"""

import cv2
import numpy as np

from sifttrack.camera.colours import colour_bins
from sifttrack.camera.records import COLOUR_BINS

EDGE_RATIO = 2.0  # a contour pixel votes for a ghost when its edge is this much stronger in the background
EDGE_SPAN = 2  # pixels to each side
GHOST_VOTES = 0.65
HIDDEN_VOTE = 0.4  # what a contour pixel counts against a ghost where it borders on something that moves
COLOUR_VOTE, COLOUR_ODDS = 0.15, (-4.0, 3.0)  # votes per unit of log odds, and their limits
PERSONAL_ODDS = -2.5
FEWEST_PIXELS = 8
COLOUR_MEMORY = 0.97  # per search
SCENE_STRIDE = 23
SQUARE = np.ones((3, 3), np.uint8)


class Regions:
    """The connected regions of a boolean mask: the flat index and region of each pixel `inside`."""

    def __init__(self, mask: np.ndarray) -> None:
        self.mask, self.inside = mask, np.flatnonzero(mask)
        self.count, labels = cv2.connectedComponents(mask.view(np.uint8))
        self.labels = np.asarray(labels, np.int32).ravel()[self.inside]
        self.sizes = np.bincount(self.labels, minlength=self.count).clip(1)


class Ghosts:
    """Learns which colours move about, and finds ghosts. Masks are boolean; pictures are channel × pixel."""

    def __init__(self) -> None:
        self._moving, self._scene = np.zeros(COLOUR_BINS), np.zeros(COLOUR_BINS)

    def learn(self, image: np.ndarray, foreground: np.ndarray, moved: np.ndarray, balance: np.ndarray) -> None:
        plain = SCENE_STRIDE * np.flatnonzero(~foreground.ravel()[::SCENE_STRIDE])
        for counts, chosen in ((self._moving, np.flatnonzero(foreground & moved)), (self._scene, plain)):
            counts *= COLOUR_MEMORY
            counts += np.bincount(colour_bins(image, chosen, balance), minlength=COLOUR_BINS)

    def odds(self, chosen: np.ndarray, image: np.ndarray, background: np.ndarray, balance: np.ndarray) -> np.ndarray:
        """For each chosen pixel, the log odds by colour that the person is in the background and not in the picture."""
        moving, scene = (counts / (counts.sum() + 1) + 0.25 / COLOUR_BINS for counts in (self._moving, self._scene))
        personal = np.log(moving / scene)
        return personal[colour_bins(background, chosen, balance)] - personal[colour_bins(image, chosen, balance)]

    def find(
        self, still: Regions, foreground: np.ndarray, image: np.ndarray, background: np.ndarray, balance: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Which of the still regions of the foreground are ghosts, and which have plainly the colours of people."""
        inside, regions, count, shape = still.inside, still.labels, still.count, foreground.shape
        on_contour = cv2.erode(still.mask.view(np.uint8), SQUARE).ravel()[inside] == 0
        contour = inside[on_contour]
        hidden = cv2.erode(foreground.view(np.uint8), SQUARE).ravel()[contour] > 0
        stronger = edges(background, contour, shape) > EDGE_RATIO**2 * edges(image, contour, shape)
        votes = np.bincount(regions[on_contour], stronger & ~hidden, count)
        voters = np.bincount(regions[on_contour], np.where(hidden, HIDDEN_VOTE, 1.0), count)

        odds = np.bincount(regions, self.odds(inside, image, background, balance), count) / still.sizes
        ghostly = votes > (GHOST_VOTES - COLOUR_VOTE * odds.clip(*COLOUR_ODDS)) * voters
        return ghostly & (votes >= FEWEST_PIXELS), odds < PERSONAL_ODDS


def edges(picture: np.ndarray, pixels: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The squared gradient at each of the flat indices."""
    steps = EDGE_SPAN * np.array([[1], [shape[1]]])
    after, before = (picture.take(pixels + way, axis=1, mode="clip") for way in (steps, -steps))
    return ((after.astype(np.float32) - before) ** 2).sum(axis=(0, 1))
